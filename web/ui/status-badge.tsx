import type { ReactNode } from 'react';
import type { MissionStatus, SquadAgent, TaskStatus, TournamentStatus } from '#contracts';
import { Badge, Pulse, type Tone } from './badge.tsx';

export type Status =
  TournamentStatus | MissionStatus | TaskStatus | SquadAgent['status'] | 'parked' | 'delayed';

const STATUSES: Record<Status, [name: string, tone: Tone]> = {
  running: ['Running', 'good'],
  working: ['Working', 'good'],
  in_progress: ['In progress', 'good'],
  paused: ['Paused', 'warn'],
  parked: ['Parked', 'warn'],
  delayed: ['Delayed', 'warn'],
  completed: ['Completed', 'accent'],
  finished: ['Finished', 'accent'],
  failed: ['Failed', 'bad'],
  error: ['Failed', 'bad'],
  cancelled: ['Cancelled', 'neutral'],
  pending: ['Pending', 'neutral'],
  assigned: ['Assigned', 'neutral'],
  idle: ['Queued', 'neutral'],
  waiting: ['Waiting', 'neutral'],
};

export function StatusBadge({ status }: { status: Status }): ReactNode {
  const [name, tone] = STATUSES[status];
  return (
    <Badge tone={tone}>
      {tone === 'good' && <Pulse />}
      {name}
    </Badge>
  );
}
