import type { ReactNode } from 'react';
import type { Rating } from '#contracts';
import { formatRating } from './figures.ts';
import type { Scale } from './scales.ts';

const percent = (share: number): string => `${share * 100}%`;

/** Draws a rating's interval across its positioned parent. It is hidden from screen readers, which read the numbers instead. */
export function IntervalBar({ rating, scale }: { rating: Rating; scale: Scale }): ReactNode {
  const [low, high] = [scale.at(rating.low), scale.at(rating.high)];
  const centred = 'absolute top-1/2 -translate-y-1/2 rounded-full motion-safe:transition-[left,width]';
  return (
    <div aria-hidden data-interval className="absolute inset-x-4 inset-y-0">
      {scale.ticks.map((tick) => (
        <span
          key={tick}
          className="absolute inset-y-0 w-px bg-line/70"
          style={{ left: percent(scale.at(tick)) }}
        />
      ))}
      <span
        className={`${centred} h-2 bg-accent/30`}
        style={{ left: percent(low), width: percent(high - low) }}
      />
      <span
        className={`${centred} size-3 -translate-x-1/2 border-2 border-accent ${rating.provisional ? 'bg-surface' : 'bg-accent'}`}
        style={{ left: percent(scale.at(rating.rating)) }}
      />
    </div>
  );
}

/** The axis labels above a column of interval bars. */
export function IntervalAxis({ scale }: { scale: Scale }): ReactNode {
  return (
    <div aria-hidden className="absolute inset-x-4 inset-y-0 text-[11px] font-normal text-muted tabular-nums">
      {scale.ticks.map((tick) => (
        <span
          key={tick}
          className="absolute top-1/2 -translate-1/2"
          style={{ left: percent(scale.at(tick)) }}
        >
          {formatRating(tick)}
        </span>
      ))}
    </div>
  );
}
