import type { ReactNode } from 'react';

export interface Scale {
  ticks: number[];
  /** Maps a value to its position, from 0 at the start of the axis to 1 at its end. */
  at: (value: number) => number;
}

interface IntervalBarProps {
  value: number;
  interval: { low: number; high: number };
  /** Draws the value as a hollow dot. */
  isProvisional: boolean;
  scale: Scale;
}

const percent = (share: number): string => `${share * 100}%`;

/** Draws a value and its interval across its positioned parent. It is hidden from screen readers, which read the numbers instead. */
export function IntervalBar({ value, interval, isProvisional, scale }: IntervalBarProps): ReactNode {
  const [low, high] = [scale.at(interval.low), scale.at(interval.high)];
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
        className={`${centred} size-3 -translate-x-1/2 border-2 border-accent ${isProvisional ? 'bg-surface' : 'bg-accent'}`}
        style={{ left: percent(scale.at(value)) }}
      />
    </div>
  );
}

/** The axis labels above a column of interval bars. */
export function IntervalAxis({
  scale,
  format = String,
}: {
  scale: Scale;
  format?: (tick: number) => string;
}): ReactNode {
  return (
    <div aria-hidden className="absolute inset-x-4 inset-y-0 text-[11px] font-normal text-muted tabular-nums">
      {scale.ticks.map((tick) => (
        <span
          key={tick}
          className="absolute top-1/2 -translate-1/2"
          style={{ left: percent(scale.at(tick)) }}
        >
          {format(tick)}
        </span>
      ))}
    </div>
  );
}
