import type { ReactNode } from 'react';
import { counted, type Replica, type RunnerLoad, type System } from '#contracts';
import { Badge, type Tone } from '../ui/badge.tsx';
import { Meter } from '../ui/figure.tsx';
import { formatDuration } from '../ui/format.ts';
import { Placeholder } from '../ui/notice.tsx';
import { Panel } from '../ui/page.tsx';

const STATUSES: Record<Replica['status'], [Tone, string]> = {
  ready: ['good', 'Ready'],
  unready: ['bad', 'Not ready'],
  draining: ['warn', 'Draining'],
  silent: ['bad', 'Silent'],
};

function Status({ status }: Pick<Replica, 'status'>): ReactNode {
  const [tone, label] = STATUSES[status];
  return <Badge tone={tone}>{label}</Badge>;
}

export function ServicesPanel({ services }: Pick<System, 'services'>): ReactNode {
  const ready = services.filter(({ replicas }) => replicas.some(({ status }) => status === 'ready'));
  const summary = (
    <span className={`text-xs ${ready.length < services.length ? 'font-medium text-bad' : 'text-muted'}`}>
      {ready.length} of {services.length} ready
    </span>
  );
  return (
    <Panel title="Services" aside={summary}>
      <ul className="divide-y divide-line">
        {services.map(({ name, replicas }) => (
          <li
            key={name}
            aria-label={name}
            className="grid grid-cols-1 gap-x-3 gap-y-1 px-4 py-3 sm:grid-cols-[8.5rem_minmax(0,1fr)]"
          >
            <h3 className="font-medium">{name}</h3>
            <div className="space-y-2">
              {replicas.length === 0 && (
                <div className="flex items-start justify-between gap-3">
                  <p className="text-muted">No replica answers.</p>
                  <Badge tone="bad">Down</Badge>
                </div>
              )}
              {replicas.map((replica) => (
                <ReplicaRow key={replica.instance} replica={replica} />
              ))}
            </div>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function ReplicaRow({ replica }: { replica: Replica }): ReactNode {
  const { instance, status, problem, version, started_at, rss_bytes } = replica;
  return (
    <div className="flex items-start justify-between gap-3">
      <div className="min-w-0 wrap-anywhere">
        <p>{instance}</p>
        {status !== 'silent' && (
          <p className="text-xs text-muted tabular-nums">
            v{version} · up {formatDuration(Date.now() - Date.parse(started_at))} ·{' '}
            {Math.round(rss_bytes / 1e6)} MB
          </p>
        )}
        {problem && status !== 'draining' && <p className="mt-0.5 text-xs text-bad">{problem}</p>}
      </div>
      <Status status={status} />
    </div>
  );
}

export function RunnersPanel({ replicas }: { replicas: Replica[] }): ReactNode {
  const runners = replicas.flatMap(({ runner, ...replica }) => (runner ? { ...replica, ...runner } : []));
  const count = <span className="text-xs text-muted">{counted(runners.length, 'runner')}</span>;
  return (
    <Panel title="Runners" aside={count}>
      {runners.length === 0 ? (
        <Placeholder icon="terminal" title="No runner is up">
          No agent can move until one is. <code>agora status</code> shows what is running.
        </Placeholder>
      ) : (
        <ul className="divide-y divide-line">
          {runners.map((runner) => (
            <Runner key={runner.instance} {...runner} />
          ))}
        </ul>
      )}
    </Panel>
  );
}

type RunnerProps = RunnerLoad & Pick<Replica, 'instance' | 'status'>;

function Runner({ instance, status, slots, busy, agents, roles }: RunnerProps): ReactNode {
  return (
    <li className="space-y-2 px-4 py-3">
      <div className="flex items-start justify-between gap-3">
        <h3 className="min-w-0 font-medium wrap-anywhere">{instance}</h3>
        <Status status={status} />
      </div>
      <Meter
        label={`Busy slots of ${instance}`}
        value={busy}
        max={slots}
        fill={busy < slots ? undefined : 'bg-warn'}
      />
      <p className="text-xs text-muted tabular-nums">
        {busy} busy, {status === 'draining' ? 'and taking no new work' : `${slots - busy} free`}
      </p>
      {Object.entries({ Agents: agents, Roles: roles }).map(
        ([name, ids]) =>
          ids.length > 0 && (
            <p key={name} className="text-xs wrap-anywhere">
              <span className="text-muted">{name}:</span> {ids.join(', ')}
            </p>
          ),
      )}
    </li>
  );
}
