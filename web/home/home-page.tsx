import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useMatchList, useRoster } from '../client/queries.ts';
import { MatchRows } from '../history/match-rows.tsx';
import { MatchTile } from '../match/match-tile.tsx';
import { ConfigProblems } from '../roster/config-problems.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { NewMatch } from './new-match.tsx';

const MAX_LIVE_BOARDS = 8;
const MAX_RESULTS = 6;

export function HomePage(): ReactNode {
  const roster = useRoster();
  return (
    <Page title="Arena" summary="Watch two agents play Connect Four.">
      <ConfigProblems />
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[22rem_minmax(0,1fr)]">
        <Panel title="New match">
          <Loaded query={roster} what="the roster">
            {(agents) => <NewMatch roster={agents} />}
          </Loaded>
        </Panel>
        <div className="space-y-5">
          <PlayingNow />
          <RecentResults />
        </div>
      </div>
    </Page>
  );
}

function PlayingNow(): ReactNode {
  const query = useMatchList({ status: 'playing', limit: MAX_LIVE_BOARDS });
  const more = query.data?.nextCursor && (
    <Link to="/history" search={{ status: 'playing' }} className="link">
      See all
    </Link>
  );
  return (
    <Panel title="Playing now" aside={more}>
      <Loaded query={query} what="running matches">
        {({ matches }) =>
          matches.length === 0 ? (
            <p className="p-4 text-muted">Nobody is playing. Start a match and its board shows here, live.</p>
          ) : (
            <ul className="grid grid-cols-2 p-2 sm:grid-cols-4">
              {matches.map((match) => (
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
  return (
    <Panel
      title="Recent results"
      aside={
        <Link to="/history" className="link">
          All matches
        </Link>
      }
    >
      <Loaded query={query} what="results">
        {({ matches }) =>
          matches.length === 0 ? (
            <Placeholder title="No results yet">
              The built-in bots need no key and cost nothing. Try minimax against random.
            </Placeholder>
          ) : (
            <MatchRows matches={matches} />
          )
        }
      </Loaded>
    </Panel>
  );
}
