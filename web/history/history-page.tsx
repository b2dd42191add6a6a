import { useNavigate, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { type MatchStatus, type MatchSummary, matchStatusSchema } from '#contracts';
import { useMatchList, useRoster } from '../client/queries.ts';
import { ExportMenu } from '../export/export-menu.tsx';
import { QuickMatch } from '../start/quick-starts.tsx';
import { Select } from '../ui/controls.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { Loaded, StaleNotice } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { Paging } from '../ui/rows.tsx';
import type { HistorySearch } from '../url/search.ts';
import { MatchList } from './match-list.tsx';
import { TournamentFilter } from './tournament-filter.tsx';

const PAGE_SIZE = 25;
const STATUS_NAMES: Record<MatchStatus, string> = {
  playing: 'Playing',
  finished: 'Finished',
  cancelled: 'Cancelled',
};

export function HistoryPage(): ReactNode {
  const search = useSearch({ from: '/history' });
  const navigate = useNavigate({ from: '/history' });
  const filter = (change: HistorySearch): void =>
    void navigate({ search: { ...search, ...change, cursor: undefined } });
  const { agent, tournament, status, cursor, limit = PAGE_SIZE } = search;
  const query = useMatchList({ agent, tournament, status, cursor, limit });
  const empty = <NoMatches isNarrowed={Boolean(agent ?? tournament ?? status ?? cursor)} />;
  return (
    <Page
      title="History"
      summary="Every match, newest first."
      actions={<Filters search={search} matches={query.data?.items ?? []} filter={filter} />}
    >
      {tournament && <TournamentFilter id={tournament} onClear={() => filter({ tournament: undefined })} />}
      <StaleNotice query={query} />
      <div className="card overflow-hidden">
        <Loaded query={query} what="history" empty={empty}>
          {({ items }) => <MatchList matches={items} />}
        </Loaded>
        <Paging cursor={cursor} nextCursor={query.data?.nextCursor} />
      </div>
    </Page>
  );
}

interface FiltersProps {
  search: HistorySearch;
  matches: MatchSummary[];
  filter: (change: HistorySearch) => void;
}

function Filters({ search, matches, filter }: FiltersProps): ReactNode {
  // Offer the agents of the listed matches too, because an agent that has left the roster still has its matches.
  const agents = new Set([
    ...(useRoster().data?.map(({ id }) => id) ?? []),
    ...matches.flatMap((match) => [match.agent_a, match.agent_b]),
    ...(search.agent ? [search.agent] : []),
  ]);
  return (
    <div className="grid w-full grid-cols-2 gap-2 sm:w-md sm:grid-cols-[1fr_1fr_auto] [&>button]:h-10 max-sm:[&>button]:col-span-2">
      <Select
        aria-label="Agent"
        value={search.agent ?? ''}
        onChange={(agent) => filter({ agent: agent || undefined })}
        options={[['', 'All agents'], ...[...agents].sort().map((agent) => [agent, agent] as const)]}
      />
      <Select
        aria-label="Status"
        value={search.status ?? ''}
        onChange={(status) => filter({ status: matchStatusSchema.safeParse(status).data })}
        options={[['', 'Any status'], ...Object.entries(STATUS_NAMES)]}
      />
      <ExportMenu filters={search} />
    </div>
  );
}

function NoMatches({ isNarrowed }: { isNarrowed: boolean }): ReactNode {
  return isNarrowed ? (
    <Placeholder title="No such matches" action={<ButtonLink to="/history">Clear the filters</ButtonLink>}>
      Nothing in history fits these filters.
    </Placeholder>
  ) : (
    <Placeholder title="No matches yet" action={<QuickMatch />}>
      Every match is kept here, with each prompt and reply.
    </Placeholder>
  );
}
