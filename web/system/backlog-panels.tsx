import type { ReactNode } from 'react';
import type { Queue, System } from '#contracts';
import { formatDuration } from '../ui/format.ts';
import { Placeholder } from '../ui/notice.tsx';
import { Panel } from '../ui/page.tsx';

const KINDS: Record<Queue['kind'], string> = { moves: 'moves', turns: 'squad turns', webhooks: 'webhooks' };

interface Row {
  name: string;
  of: string;
  count: number;
  ageMs: number;
}

export function QueuesPanel({ queues }: Pick<System, 'queues'>): ReactNode {
  const rows = queues.map(({ kind, name, depth, oldest_age_ms }) => ({
    name,
    of: KINDS[kind],
    count: depth,
    ageMs: oldest_age_ms,
  }));
  return (
    <Panel title="Queues">
      {rows.length === 0 ? (
        <Placeholder icon="check" title="Nothing is queued">
          Requests for moves, squad turns and webhooks show here while they wait.
        </Placeholder>
      ) : (
        <Backlog name="Queue" count="Depth" rows={rows} />
      )}
    </Panel>
  );
}

export function ConsumersPanel({ consumers }: Pick<System, 'consumers'>): ReactNode {
  const rows = consumers.map(({ consumer, stream, lag, oldest_age_ms }) => ({
    name: consumer,
    of: stream,
    count: lag,
    ageMs: oldest_age_ms,
  }));
  return (
    <Panel title="Consumer lag">
      {rows.length === 0 ? (
        <Placeholder title="No service reads a log yet">
          A service's consumers appear here once it has started.
        </Placeholder>
      ) : (
        <Backlog name="Consumer" count="Behind" rows={rows} />
      )}
    </Panel>
  );
}

function Backlog({ name, count, rows }: { name: string; count: string; rows: Row[] }): ReactNode {
  return (
    <table className="data-table tabular-nums">
      <thead>
        <tr>
          <th>{name}</th>
          <th className="w-px px-2 text-right">{count}</th>
          <th className="w-24 text-right">Oldest</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={`${row.name} ${row.of}`} className="*:py-2.5">
            <th scope="row" className="pr-0 font-medium wrap-anywhere">
              <span className="mr-1">{row.name}</span>{' '}
              <span className="inline-block text-xs font-normal text-muted">{row.of}</span>
            </th>
            <td className={`px-2 text-right whitespace-nowrap ${row.count === 0 ? 'text-muted' : ''}`}>
              {row.count.toLocaleString('en')}
            </td>
            <td className="text-right whitespace-nowrap text-muted">
              {row.count === 0 ? '–' : formatDuration(row.ageMs)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
