import { Link, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useRoster } from '../client/queries.ts';
import { useTournamentList } from '../client/tournaments.ts';
import { Loaded, StaleNotice } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { NewTournament } from './new-tournament.tsx';
import { TournamentRows } from './tournament-rows.tsx';

const PAGE_SIZE = 10;

export function TournamentsPage(): ReactNode {
  const search = useSearch({ from: '/tournaments' });
  const roster = useRoster();
  const list = useTournamentList({ cursor: search.cursor, limit: PAGE_SIZE });
  const older = list.data?.nextCursor;
  const paging = (
    <nav aria-label="Pages" className="flex gap-4">
      {search.cursor && (
        <Link
          to="/tournaments"
          search={{ ...search, cursor: undefined }}
          activeOptions={{ explicitUndefined: true }}
          resetScroll={false}
          className="link"
        >
          Newest
        </Link>
      )}
      {older && (
        <Link to="/tournaments" search={{ ...search, cursor: older }} resetScroll={false} className="link">
          Older
        </Link>
      )}
    </nav>
  );
  return (
    <Page title="Tournaments" summary="Find out which agent plays best, how sure that is, and what it costs.">
      <StaleNotice query={list} />
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[27rem_minmax(0,1fr)]">
        <Panel title="New tournament">
          <Loaded query={roster} what="the roster">
            {(agents) => <NewTournament roster={agents} />}
          </Loaded>
        </Panel>
        <Panel title="All tournaments" aside={(search.cursor || older) && paging}>
          <Loaded query={list} what="tournaments">
            {({ tournaments }) =>
              tournaments.length === 0 ? (
                <Placeholder title={search.cursor ? 'No older tournaments' : 'No tournaments yet'}>
                  The built-in bots need no key and cost nothing. Try a round robin of them.
                </Placeholder>
              ) : (
                <TournamentRows tournaments={tournaments} />
              )
            }
          </Loaded>
        </Panel>
      </div>
    </Page>
  );
}
