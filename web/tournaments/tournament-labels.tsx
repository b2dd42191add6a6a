import type { ReactNode } from 'react';
import type { TournamentStatus } from '#contracts';
import { Badge, Pulse, type Tone } from '../ui/badge.tsx';

const STATUSES: Record<TournamentStatus, [name: string, tone: Tone]> = {
  running: ['Running', 'good'],
  paused: ['Paused', 'warn'],
  finished: ['Finished', 'neutral'],
  cancelled: ['Cancelled', 'neutral'],
};

export function StatusBadge({ status }: { status: TournamentStatus }): ReactNode {
  const [name, tone] = STATUSES[status];
  return (
    <Badge tone={tone}>
      {status === 'running' && <Pulse />}
      {name}
    </Badge>
  );
}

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
