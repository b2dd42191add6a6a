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
