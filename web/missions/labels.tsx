import type { ReactNode } from 'react';
import type { MissionStatus, SquadAgent, TaskStatus } from '#contracts';
import { Badge, Pulse, type Tone } from '../ui/badge.tsx';
import { formatDate } from '../ui/format.ts';
import { formatMoment } from './wording.ts';

type Status = MissionStatus | TaskStatus | SquadAgent['status'] | 'parked' | 'delayed';

const STATUSES: Record<Status, [name: string, tone: Tone]> = {
  running: ['Running', 'good'],
  working: ['Working', 'good'],
  in_progress: ['In progress', 'good'],
  paused: ['Paused', 'warn'],
  parked: ['Parked', 'warn'],
  delayed: ['Delayed', 'warn'],
  completed: ['Completed', 'accent'],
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

export function Moment({ at }: { at: string }): ReactNode {
  return (
    <time
      dateTime={at}
      title={formatDate(at)}
      className="shrink-0 text-xs font-normal text-muted tabular-nums"
    >
      {formatMoment(at)}
    </time>
  );
}

export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="flex flex-wrap gap-x-8 gap-y-3">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name} className="min-w-0">
              <dt className="caption">{name}</dt>
              <dd className="mt-0.5 tabular-nums wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
