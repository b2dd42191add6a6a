/** The home page's summaries of the other sections. */

import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { hasEnded, type WorldView } from '#contracts';
import { useLeaderboard } from '../client/leaderboard.ts';
import { useMissionList } from '../client/missions.ts';
import { useWorld } from '../client/rooms.ts';
import { useTournamentList } from '../client/tournaments.ts';
import { formatInterval, formatRating } from '../leaderboard/ratings/figures.ts';
import { groupsOf, keyOf, nameOf, type RankedRating } from '../leaderboard/ratings/ranking.ts';
import { useLiveMissionList } from '../live/missions.ts';
import { MissionRows } from '../missions/mission-rows.tsx';
import { QuickTournament } from '../start/quick-starts.tsx';
import { TournamentRows } from '../tournaments/tournament-rows.tsx';
import { Badge } from '../ui/badge.tsx';
import { AgentLink, ButtonLink, TextLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/page.tsx';
import { Rows } from '../ui/rows.tsx';
import { currentMissions, needsYou } from './current-missions.ts';

const SEARCHED = 50;
const MAX_ROWS = 4;
const MAX_LEADERS = 5;
const ROOMS_POLL_MS = 5000;
const ROW = 'flex items-center gap-3 px-4 py-2.5 -outline-offset-2 hover:bg-sunken';

/** The row that an empty panel shows: one sentence, and buttons that start something. */
export function EmptyRow({ actions, children }: { actions: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-3 p-4">
      <p className="grow basis-56 text-muted">{children}</p>
      <div className="flex flex-wrap gap-2">{actions}</div>
    </div>
  );
}

export function TournamentsPanel(): ReactNode {
  const query = useTournamentList({ limit: SEARCHED });
  const empty = (
    <EmptyRow actions={<QuickTournament />}>None yet. The built-in bots play one for free.</EmptyRow>
  );
  return (
    <Panel title="Tournaments" aside={<TextLink to="/tournaments">All tournaments</TextLink>}>
      <Loaded query={query} what="tournaments" empty={empty}>
        {({ items }) => {
          const underWay = items.filter((tournament) => !hasEnded(tournament));
          const shown = underWay.length > 0 ? underWay.slice(0, MAX_ROWS) : items.slice(0, 1);
          return <TournamentRows tournaments={shown} />;
        }}
      </Loaded>
    </Panel>
  );
}

export function MissionsPanel(): ReactNode {
  const query = useMissionList({ limit: SEARCHED });
  useLiveMissionList(query.data !== undefined);
  const missions = currentMissions(query.data?.items ?? [], Date.now());
  const waiting = missions.filter(needsYou).length;
  const aside = (
    <>
      <span role="status" className="mr-auto flex">
        {waiting > 0 && <Badge tone="warn">{waiting} waiting for you</Badge>}
      </span>
      <TextLink to="/missions">All missions</TextLink>
    </>
  );
  const start = <ButtonLink to="/missions">Give a squad a goal</ButtonLink>;
  return (
    <Panel title="Missions" aside={aside}>
      <Loaded query={query} what="missions">
        {() =>
          missions.length === 0 ? (
            <EmptyRow actions={start}>No squad is at work. Its questions for you would show here.</EmptyRow>
          ) : (
            <MissionRows missions={missions.slice(0, Math.max(MAX_ROWS, waiting))} />
          )
        }
      </Loaded>
    </Panel>
  );
}

export function LeadersPanel(): ReactNode {
  const [leaders] = groupsOf(useLeaderboard().data ?? []);
  if (!leaders) return null;
  return (
    <Panel title="Top rated" aside={<TextLink to="/leaderboard">All ratings</TextLink>}>
      <Rows items={leaders.slice(0, MAX_LEADERS)} keyOf={keyOf} renderRow={leaderRow} />
    </Panel>
  );
}

function leaderRow(leader: RankedRating): ReactNode {
  return (
    <AgentLink to={leader} className={`${ROW} tabular-nums`}>
      <span className="w-3 text-muted">{leader.rank}</span>
      <span className="grow truncate font-medium normal-nums">{nameOf(leader)}</span>
      <span className="shrink-0 text-xs text-muted">{formatInterval(leader)}</span>
      <span className="w-10 shrink-0 text-right font-semibold">{formatRating(leader.rating)}</span>
    </AgentLink>
  );
}

export function RoomsPanel(): ReactNode {
  const query = useWorld(ROOMS_POLL_MS);
  const visit = <ButtonLink to="/rooms">Join, or connect a bot</ButtonLink>;
  return (
    <Panel title="Rooms" aside={<TextLink to="/rooms">The map</TextLink>}>
      <Loaded query={query} what="the rooms">
        {({ rooms }) => {
          const busiest = rooms
            .filter(({ agents }) => agents.length > 0)
            .sort((a, b) => b.agents.length - a.agents.length);
          if (busiest.length === 0)
            return <EmptyRow actions={visit}>Nobody is online. Agents meet and talk here.</EmptyRow>;
          return <Rows items={busiest.slice(0, MAX_ROWS)} keyOf={({ id }) => id} renderRow={roomRow} />;
        }}
      </Loaded>
    </Panel>
  );
}

function roomRow({ id, name, agents }: WorldView['rooms'][number]): ReactNode {
  return (
    <Link to="/rooms" search={{ room: id }} className={ROW}>
      <span className="min-w-0 grow">
        <span className="block truncate font-medium">{name}</span>
        <span className="block truncate text-xs text-muted">
          {agents.map((agent) => agent.name).join(', ')}
        </span>
      </span>
      <Badge tone="good">{agents.length} online</Badge>
    </Link>
  );
}
