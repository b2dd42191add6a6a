import { type CSSProperties, type ReactNode, useState } from 'react';
import { ALL_COLUMNS, type Cell, type Moves, type Player, playerAt, winningCells } from '#contracts';
import { DiscShape } from './disc.tsx';
import {
  cellsOf,
  centreOf,
  FRAME_PATH,
  HEIGHT,
  includesCell,
  linesThrough,
  loopAround,
  PITCH,
  WIDTH,
} from './geometry.ts';

interface BoardProps {
  moves: Moves;
  /** Turns off the animations and the ring around the last move. */
  still?: boolean;
  /** SVG elements to draw over the board, in the coordinates of `geometry.ts`. */
  children?: ReactNode;
}

export function Board({ moves, still = false, children }: BoardProps): ReactNode {
  const cells = cellsOf(moves);
  const last = cells.at(-1);
  const winning = winningCells(moves);
  return (
    <svg
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label={describe(moves)}
      className="block w-full rounded-[3.5%/4%]"
    >
      <rect x={12} y={12} width={WIDTH - 24} height={HEIGHT - 24} className="fill-hole" />
      {cells.map((cell, ply) => (
        <PlacedDisc
          key={cell.join()}
          cell={cell}
          player={playerAt(ply)}
          newest={!still && cell === last}
          dimmed={winning !== null && !includesCell(winning, cell)}
        />
      ))}
      <path d={FRAME_PATH} fillRule="evenodd" className="fill-frame" />
      {last && !still && !winning && <LastMoveRing key={moves.length} cell={last} />}
      {linesThrough(winning ?? []).map(([from, to]) => (
        <WinningLine key={`${from} ${to}`} from={from} to={to} still={still} />
      ))}
      {children}
    </svg>
  );
}

/** The row of column numbers below the board. They start at 0, as in the agents' prompts. */
export function ColumnNumbers(): ReactNode {
  return (
    <div aria-hidden className="caption grid grid-cols-7 px-[2%] pt-1.5 text-center">
      {ALL_COLUMNS.map((column) => (
        <span key={column}>{column}</span>
      ))}
    </div>
  );
}

interface PlacedDiscProps {
  cell: Cell;
  player: Player;
  newest: boolean;
  dimmed: boolean;
}

function PlacedDisc({ cell, player, newest, dimmed }: PlacedDiscProps): ReactNode {
  // Whether the disc drops in is decided once, at its first render, so that stepping back does not animate it again.
  const [falls] = useState(newest);
  const { x, y } = centreOf(cell);
  const distance = y + PITCH / 2;
  const fall = {
    '--fall-from': `${-distance}px`,
    '--fall-time': `${Math.round(18 * Math.sqrt(distance))}ms`,
  };
  return (
    <g transform={`translate(${x} ${y})`} data-disc={player} className={dimmed ? 'disc-dimmed' : undefined}>
      <g className={falls ? 'disc-falling' : undefined} style={fall as CSSProperties}>
        <DiscShape player={player} />
      </g>
    </g>
  );
}

function LastMoveRing({ cell }: { cell: Cell }): ReactNode {
  const { x, y } = centreOf(cell);
  return <circle cx={x} cy={y} r={43} fill="none" stroke="white" strokeWidth={5} className="last-move" />;
}

function WinningLine({ from, to, still }: { from: Cell; to: Cell; still: boolean }): ReactNode {
  return (
    <path
      d={loopAround(from, to)}
      data-winning-line
      pathLength={1}
      fill="none"
      stroke="white"
      strokeWidth={7}
      strokeLinecap="round"
      strokeDasharray="1 2"
      className={still ? undefined : 'winning-line'}
    />
  );
}

function describe(moves: Moves): string {
  if (moves.length === 0) return 'Board, empty';
  const stacks = ALL_COLUMNS.map((column) => {
    const discs = moves.flatMap((move, ply) => (move === column ? playerAt(ply) : []));
    return `Column ${column}: ${discs.join(' ') || 'empty'}`;
  });
  return `Board, from the bottom up. ${stacks.join('. ')}`;
}
