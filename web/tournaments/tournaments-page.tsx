import { useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useTournamentList } from '../client/tournaments.ts';
import { StartPanel } from '../runs/start-form.tsx';
import { QuickTournament } from '../start/quick-starts.tsx';
import { Loaded, StaleNotice } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { Paging } from '../ui/rows.tsx';
import { NewTournament } from './new-tournament.tsx';
import { TournamentRows } from './tournament-rows.tsx';

const PAGE_SIZE = 10;

export function TournamentsPage(): ReactNode {
  const { cursor } = useSearch({ from: '/tournaments' });
  const list = useTournamentList({ cursor, limit: PAGE_SIZE });
  const empty = (
    <Placeholder title={cursor ? 'No older tournaments' : 'No tournaments yet'} action={<QuickTournament />}>
      The built-in bots need no key and cost nothing. A round robin of them takes seconds.
    </Placeholder>
  );
  return (
    <Page title="Tournaments" summary="Find out which agent plays best, how sure that is, and what it costs.">
      <StaleNotice query={list} />
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[27rem_minmax(0,1fr)]">
        <StartPanel kind="tournament" form={NewTournament} />
        <Panel title="All tournaments">
          <Loaded query={list} what="tournaments" empty={empty}>
            {({ items }) => <TournamentRows tournaments={items} />}
          </Loaded>
          <Paging cursor={cursor} nextCursor={list.data?.nextCursor} />
        </Panel>
      </div>
    </Page>
  );
}
