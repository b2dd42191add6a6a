import { type ReactNode, useRef, useState } from 'react';
import { ALL_COLUMNS, heightOf, type Moves, openColumns, type Player, playerAt } from '#contracts';
import { DiscShape } from '../board/disc.tsx';
import { centreOf, HEIGHT, WIDTH } from '../board/geometry.ts';
import { useKeyDown } from '../ui/hooks.ts';
import { aimAfter } from './aim.ts';
import type { Seat } from './use-seat.ts';

const ARROWS: Record<string, 1 | -1> = { ArrowLeft: -1, ArrowRight: 1 };

/** A button over each column of the board. They use `aria-disabled`, because `disabled` would lose the focus every turn. */
export function ColumnPicker({ moves, seat }: { moves: Moves; seat: Seat }): ReactNode {
  const group = useRef<HTMLFieldSetElement>(null);
  const [aim, setAim] = useState<number | null>(null);
  const open = seat.canMove ? openColumns(moves) : [];
  const focus = (column: number | null): void => {
    if (column !== null) group.current?.querySelectorAll('button')[column]?.focus({ preventScroll: true });
    setAim(column);
  };
  usePlayKeys(seat.move, (by) => focus(aimAfter(moves, aim, by)));
  return (
    <>
      {aim !== null && open.includes(aim) && (
        <Preview moves={moves} column={aim} player={playerAt(moves.length)} />
      )}
      <fieldset
        ref={group}
        aria-label="Your move"
        className="absolute inset-0 grid min-w-0 touch-manipulation grid-cols-7 px-[1.92%] py-[1%]"
      >
        {ALL_COLUMNS.map((column) => (
          <button
            key={column}
            type="button"
            aria-label={`Drop in column ${column}`}
            aria-keyshortcuts={String(column)}
            aria-disabled={!open.includes(column)}
            tabIndex={column === (aim ?? aimAfter(moves, null, 1)) ? 0 : -1}
            // Ignore the second click of a double click: if this browser plays both sides, it would make the opponent's
            // move.
            onClick={(event) => event.detail !== 2 && seat.move(column)}
            onFocus={(event) => event.target.matches(':focus-visible') && setAim(column)}
            onBlur={() => setAim(null)}
            onPointerMove={(event) => {
              if (event.pointerType === 'touch' || aim === column) return;
              // Move the focus with the pointer, so that Enter plays the column that shows the preview disc.
              if (group.current?.contains(document.activeElement)) focus(column);
              else setAim(column);
            }}
            onPointerLeave={(event) => {
              if (aim === column && !event.currentTarget.matches(':focus-visible')) setAim(null);
            }}
            className={`rounded-full -outline-offset-2 outline-[white] aria-disabled:cursor-default! ${aim === column && open.includes(column) ? 'bg-[white]/12' : ''}`}
          />
        ))}
      </fieldset>
    </>
  );
}

function Preview({ moves, column, player }: { moves: Moves; column: number; player: Player }): ReactNode {
  const { x, y } = centreOf([heightOf(moves, column), column]);
  return (
    <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden="true" className="absolute inset-0">
      <g data-preview={column} transform={`translate(${x} ${y}) scale(0.95)`} opacity={0.55}>
        <DiscShape player={player} />
      </g>
    </svg>
  );
}

/**
 * Lets the keys 0 to 6 play a column, and the arrow keys aim. It listens in the capture phase, to get the arrow keys
 * before the replay does.
 */
function usePlayKeys(onDrop: (column: number) => void, onAim: (by: 1 | -1) => void): void {
  useKeyDown((event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const isOwned = event.target instanceof Element && event.target.closest('input, pre');
    const by = ARROWS[event.key];
    if (by && !isOwned && !event.shiftKey) {
      event.preventDefault();
      onAim(by);
    }
    // Holding a key down makes only one move.
    if (event.repeat && event.key === 'Enter') event.preventDefault();
    if (!event.repeat && /^[0-6]$/.test(event.key)) onDrop(Number(event.key));
  }, true);
}
