import type { ReactNode } from 'react';
import { useRegionName } from './region-name.ts';

interface MeterProps {
  label: string;
  value: number;
  max: number;
  fill?: string;
}

export function Meter({ label, value, max, fill = 'bg-accent' }: MeterProps): ReactNode {
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.min(value, max)}
      aria-valuemax={max}
      className="h-1.5 overflow-hidden rounded-full bg-line"
    >
      <div
        style={{ width: `${Math.min(100, (100 * value) / max)}%` }}
        className={`h-full rounded-full motion-safe:transition-[width] motion-safe:duration-300 ${fill}`}
      />
    </div>
  );
}

/** A meter of usage against a limit, in the warning colour once the limit is reached. With no limit, nothing is shown. */
export function CapMeter({ cap, ...meter }: { label: string; value: number; cap: number | null }): ReactNode {
  return cap !== null && <Meter {...meter} max={cap} fill={meter.value >= cap ? 'bg-warn' : undefined} />;
}

export function FigureGrid({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <section
      aria-label={useRegionName(label)}
      className="card grid grid-cols-2 gap-px overflow-hidden bg-line lg:grid-cols-4"
    >
      {children}
    </section>
  );
}

interface FigureProps {
  name: string;
  value: string;
  note: string;
  children?: ReactNode;
}

export function Figure({ name, value, note, children }: FigureProps): ReactNode {
  return (
    <figure aria-label={name} className="min-w-0 space-y-1 bg-surface p-4">
      <p className="caption">{name}</p>
      <p className="text-base font-semibold tracking-tight tabular-nums sm:text-xl">{value}</p>
      <p className="pb-1 text-xs text-muted tabular-nums">{note}</p>
      {children}
    </figure>
  );
}
