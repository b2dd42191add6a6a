import { Link } from '@tanstack/react-router';
import type { ComponentProps, ReactNode } from 'react';
import { hasEnded, type TournamentSummary } from '#contracts';
import type { RunKind } from '../client/runs.ts';
import { VoidBadge } from '../match/match-labels.tsx';
import { Meter } from '../ui/figure.tsx';
import { formatDate, formatSpend } from '../ui/format.ts';
import { StatusBadge } from '../ui/status-badge.tsx';

interface RunRowProps {
  kind: RunKind;
  run: Pick<TournamentSummary, 'id' | 'status' | 'voided' | 'spend' | 'started_at'>;
  title: string;
  subtitle: string;
  facts: (string | null)[];
  progress: ComponentProps<typeof Meter>;
}

/** A run in a list, as a link to its page. */
export function RunRow({ kind, run, title, subtitle, facts, progress }: RunRowProps): ReactNode {
  const { id, status, voided, spend, started_at } = run;
  const cost = spend.calls > 0 && `cost ${formatSpend(spend)}`;
  return (
    <Link
      to={`/${kind}s/$id`}
      params={{ id }}
      className="block space-y-2 px-4 py-3 -outline-offset-2 hover:bg-sunken"
    >
      <div>
        <div className="flex items-center justify-between gap-3">
          <span className="grow truncate font-semibold">{title}</span>
          {voided && <VoidBadge />}
          <StatusBadge status={status} />
        </div>
        <p className="truncate text-muted">{subtitle}</p>
      </div>
      {!hasEnded(run) && <Meter {...progress} />}
      <p className="flex flex-wrap justify-between gap-x-4 text-xs text-muted tabular-nums">
        <span className="min-w-0 wrap-anywhere">{[...facts, cost].filter(Boolean).join(' · ')}</span>
        <time dateTime={started_at}>{formatDate(started_at)}</time>
      </p>
    </Link>
  );
}
