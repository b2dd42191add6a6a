import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { hasEnded, type TournamentSummary } from '#contracts';
import { useMatchList, useRoster } from '../client/queries.ts';
import { useTournamentList } from '../client/tournaments.ts';
import { MatchRows } from '../history/match-rows.tsx';
import { MatchTile } from '../match/match-tile.tsx';
import { ConfigProblems } from '../roster/config-problems.tsx';
import { TournamentRows } from '../tournaments/tournament-rows.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { NewMatch } from './new-match.tsx';

const MAX_LIVE_BOARDS = 8;
const MAX_RESULTS = 6;
const TOURNAMENTS_SEARCHED = 20;
// Enough to see past the matches of a tournament at its highest concurrency.
const MATCHES_SEARCHED = 100;

export function HomePage(): ReactNode {
  const roster = useRoster();
  const tournaments = useTournamentList({ limit: TOURNAMENTS_SEARCHED }).data?.tournaments ?? [];
  const underWay = tournaments.filter((tournament) => !hasEnded(tournament));
  return (
    <Page title="Arena" summary="Watch two agents play Connect Four, or take one on yourself.">
      <ConfigProblems />
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[22rem_minmax(0,1fr)]">
        <Panel title="New match">
          <Loaded query={roster} what="the roster">
            {(agents) => <NewMatch roster={agents} />}
          </Loaded>
        </Panel>
        <div className="space-y-5">
          {underWay.length > 0 && <UnderWay tournaments={underWay} />}
          <PlayingNow hasTournaments={underWay.length > 0} />
          <RecentResults />
        </div>
      </div>
    </Page>
  );
}

function UnderWay({ tournaments }: { tournaments: TournamentSummary[] }): ReactNode {
  const all = (
    <Link to="/tournaments" className="link">
      All tournaments
    </Link>
  );
  return (
    <Panel title="Tournaments" aside={all}>
      <TournamentRows tournaments={tournaments} />
    </Panel>
  );
}

function PlayingNow({ hasTournaments }: { hasTournaments: boolean }): ReactNode {
  const query = useMatchList({ status: 'playing', limit: MATCHES_SEARCHED });
  // A tournament's boards are on its own page: here they could come and go faster than they load.
  const matches = query.data?.matches.filter(({ tournament_id }) => tournament_id === null) ?? [];
  const more = (query.data?.nextCursor || matches.length > MAX_LIVE_BOARDS) && (
    <Link to="/history" search={{ status: 'playing' }} className="link">
      See all
    </Link>
  );
  return (
    <Panel title="Playing now" aside={more}>
      <Loaded query={query} what="running matches">
        {() =>
          matches.length === 0 ? (
            <p className="p-4 text-muted">
              Nobody is playing{hasTournaments && ' outside a tournament'}. Start a match and its board shows
              here, live.
            </p>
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
