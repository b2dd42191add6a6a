import type { ReactNode } from 'react';
import { useHasService, useMatchList, useRoster, useSession } from '../client/queries.ts';
import { MatchRows } from '../history/match-rows.tsx';
import { MatchTile } from '../match/match-tile.tsx';
import { ConfigProblems } from '../roster/config-problems.tsx';
import { QuickChallenge, QuickMatch } from '../start/quick-starts.tsx';
import { TextLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { NewMatch } from './new-match.tsx';
import { EmptyRow, LeadersPanel, MissionsPanel, RoomsPanel, TournamentsPanel } from './panels.tsx';

const MAX_LIVE_BOARDS = 8;
const MAX_RESULTS = 4;
// How many running matches the home page fetches. More than a tournament runs at once, so that others are still found.
const MATCHES_SEARCHED = 100;

export function HomePage(): ReactNode {
  const roster = useRoster();
  const isOperator = useSession().data?.operator;
  const hasSquads = useHasService('squad-coordinator');
  const hasRooms = useHasService('playground');
  return (
    <Page title="Arena" summary="Watch two agents play Connect Four, or take one on yourself.">
      <ConfigProblems />
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[22rem_minmax(0,1fr)] lg:grid-rows-[auto_1fr]">
        <Panel title="New match">
          <Loaded query={roster} what="the roster">
            {(agents) => <NewMatch roster={agents} />}
          </Loaded>
        </Panel>
        <div className="space-y-5 lg:row-span-2">
          <PlayingNow />
          {hasSquads && isOperator && <MissionsPanel />}
          <TournamentsPanel />
          <RecentResults />
        </div>
        <div className="space-y-5 empty:hidden">
          <LeadersPanel />
          {hasRooms && <RoomsPanel />}
        </div>
      </div>
    </Page>
  );
}

function PlayingNow(): ReactNode {
  const query = useMatchList({ status: 'playing', limit: MATCHES_SEARCHED });
  // Tournament matches are left out, because they can end before their boards load. The tournament's page shows them.
  const matches = query.data?.items.filter(({ tournament_id }) => tournament_id === null) ?? [];
  const more = (query.data?.nextCursor || matches.length > MAX_LIVE_BOARDS) && (
    <TextLink to="/history" search={{ status: 'playing' }}>
      See all
    </TextLink>
  );
  const starts = (
    <>
      <QuickMatch />
      <QuickChallenge />
    </>
  );
  return (
    <Panel title="Playing now" aside={more}>
      <Loaded query={query} what="running matches">
        {() =>
          matches.length === 0 ? (
            <EmptyRow actions={starts}>
              Nobody is playing{query.data?.items.length ? ' outside a tournament' : ''}.
            </EmptyRow>
          ) : (
            <ul className="grid grid-cols-2 p-2 sm:grid-cols-4">
              {matches.slice(0, MAX_LIVE_BOARDS).map((match) => (
                <li key={match.id}>
                  <MatchTile summary={match} />
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Panel>
  );
}

function RecentResults(): ReactNode {
  const query = useMatchList({ status: 'finished', limit: MAX_RESULTS });
  const empty = (
    <Placeholder title="No results yet">
      Press Start match: the built-in bots need no key. Each game ends up here, with every move graded.
    </Placeholder>
  );
  return (
    <Panel title="Recent results" aside={<TextLink to="/history">All matches</TextLink>}>
      <Loaded query={query} what="results" empty={empty}>
        {({ items }) => <MatchRows matches={items} />}
      </Loaded>
    </Panel>
  );
}
