import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { hasEnded, type TournamentSummary } from '#contracts';
import { VoidBadge } from '../match/match-labels.tsx';
import { Meter } from '../ui/figure.tsx';
import { formatCount, formatDate } from '../ui/format.ts';
import { Rows } from '../ui/rows.tsx';
import { StatusBadge } from '../ui/status-badge.tsx';
import { formatSpend, titleOf } from './wording.ts';

export function TournamentRows({ tournaments }: { tournaments: TournamentSummary[] }): ReactNode {
  return <Rows items={tournaments} keyOf={({ id }) => id} renderRow={tournamentRow} />;
}

function tournamentRow(tournament: TournamentSummary): ReactNode {
  const { id, status, agents, played, total, given_up, spend, started_at } = tournament;
  const facts = [
    `${formatCount(played)} of ${formatCount(total)} games`,
    tournament.headline,
    spend.calls > 0 && `cost ${formatSpend(spend)}`,
  ];
  return (
    <Link
      to="/tournaments/$id"
      params={{ id }}
      className="block space-y-2 px-4 py-3 -outline-offset-2 hover:bg-sunken"
    >
      <div>
        <div className="flex items-center justify-between gap-3">
          <span className="grow truncate font-semibold">{titleOf(tournament)}</span>
          {tournament.voided && <VoidBadge />}
          <StatusBadge status={status} />
        </div>
        <p className="truncate text-muted">{agents.join(', ')}</p>
      </div>
      {!hasEnded(tournament) && <Meter label="Games played" value={played + given_up} max={total} />}
      <p className="flex flex-wrap justify-between gap-x-4 text-xs text-muted tabular-nums">
        <span className="min-w-0 wrap-anywhere">{facts.filter(Boolean).join(' · ')}</span>
        <time dateTime={started_at}>{formatDate(started_at)}</time>
      </p>
    </Link>
  );
}
