import type { ReactNode } from 'react';
import { lastCell, type Moves } from '#contracts';
import { centreOf } from '../board/geometry.ts';
import type { MoveError } from './grades.ts';

/** How a mistake and a blunder are drawn. The glyphs are those of chess notation. */
const MARKS: Record<MoveError, { name: string; glyph: string; fill: string }> = {
  mistake: { name: 'Mistake', glyph: '?', fill: 'fill-warn' },
  blunder: { name: 'Blunder', glyph: '??', fill: 'fill-bad' },
};

type MarkProps = { moveError: MoveError; className?: string };

function MarkShape({ moveError }: MarkProps): ReactNode {
  const { glyph, fill } = MARKS[moveError];
  return (
    <>
      <circle r={20} strokeWidth={3} className={`stroke-surface ${fill}`} />
      <text y={8.5} fontSize={24} textAnchor="middle" className="fill-surface font-bold tracking-tighter">
        {glyph}
      </text>
    </>
  );
}

export function MoveErrorMark({ moveError, className = 'size-5' }: MarkProps): ReactNode {
  return (
    <svg viewBox="-22 -22 44 44" role="img" className={`shrink-0 select-none ${className}`}>
      <title>{MARKS[moveError].name}</title>
      <MarkShape moveError={moveError} />
    </svg>
  );
}

/** Draws the mark inside the board's SVG, at the top right of the last disc. */
export function MoveErrorOnBoard({ moveError, moves }: { moveError: MoveError; moves: Moves }): ReactNode {
  const cell = lastCell(moves);
  if (!cell) return null;
  const { x, y } = centreOf(cell);
  return (
    <g key={moves.length} transform={`translate(${x + 33} ${y - 33})`} className="last-move select-none">
      <MarkShape moveError={moveError} />
    </g>
  );
}
