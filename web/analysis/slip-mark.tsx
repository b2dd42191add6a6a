import type { ReactNode } from 'react';
import { lastCell, type Moves } from '#contracts';
import { centreOf } from '../board/geometry.ts';
import type { Slip } from './grades.ts';

/** As in chess notation. */
const MARKS: Record<Slip, { name: string; glyph: string; fill: string }> = {
  mistake: { name: 'Mistake', glyph: '?', fill: 'fill-warn' },
  blunder: { name: 'Blunder', glyph: '??', fill: 'fill-bad' },
};

function MarkShape({ slip }: { slip: Slip }): ReactNode {
  const { glyph, fill } = MARKS[slip];
  return (
    <>
      <circle r={20} strokeWidth={3} className={`stroke-surface ${fill}`} />
      <text y={8.5} fontSize={24} textAnchor="middle" className="fill-surface font-bold tracking-tighter">
        {glyph}
      </text>
    </>
  );
}

export function SlipMark({ slip, className = 'size-5' }: { slip: Slip; className?: string }): ReactNode {
  return (
    <svg viewBox="-22 -22 44 44" role="img" className={`shrink-0 select-none ${className}`}>
      <title>{MARKS[slip].name}</title>
      <MarkShape slip={slip} />
    </svg>
  );
}

/** For the board's drawing: the mark, on the shoulder of the last disc. */
export function SlipOnBoard({ slip, moves }: { slip: Slip; moves: Moves }): ReactNode {
  const cell = lastCell(moves);
  if (!cell) return null;
  const { x, y } = centreOf(cell);
  return (
    <g key={moves.length} transform={`translate(${x + 33} ${y - 33})`} className="last-move select-none">
      <MarkShape slip={slip} />
    </g>
  );
}
