import { useNavigate, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { MatchList } from '../history/match-list.tsx';
import { Select } from '../ui/controls.tsx';
import { formatCount } from '../ui/format.ts';
import { Page } from '../ui/page.tsx';
import { Paging } from '../ui/rows.tsx';
import { replays, report } from './records.ts';

const PAGE_SIZE = 50;

export function ReplaysPage(): ReactNode {
  const { agent, cursor } = useSearch({ from: '/history' });
  const navigate = useNavigate({ from: '/history' });
  const agents = [...new Set(report.tournaments.flatMap((tournament) => tournament.agents))].sort();
  const matches = replays
    .map(({ match }) => match)
    .filter(({ agent_a, agent_b }) => !agent || agent === agent_a || agent === agent_b);
  const start = Number(cursor) || 0;
  const end = Math.min(start + PAGE_SIZE, matches.length);
  const filter = (
    <Select
      aria-label="Agent"
      value={agent ?? ''}
      onChange={(chosen) => void navigate({ search: { agent: chosen || undefined } })}
      options={[['', 'All agents'], ...agents.map((id) => [id, id] as const)]}
    />
  );
  const summary = `Matches ${formatCount(start + 1)} to ${formatCount(end)} of ${formatCount(matches.length)}, newest first.`;
  return (
    <Page title="Replays" summary={summary} actions={filter}>
      <div className="card overflow-hidden">
        <MatchList matches={matches.slice(start, end)} />
        <Paging cursor={cursor} nextCursor={end < matches.length ? String(end) : null} />
      </div>
    </Page>
  );
}
