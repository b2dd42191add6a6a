import { Link, useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { hasEnded, type TournamentView, tournamentIdSchema } from '#contracts';
import { hasStatus } from '../client/http.ts';
import { useTournament } from '../client/tournaments.ts';
import { ExportMenu } from '../export/export-menu.tsx';
import { TournamentRatings } from '../leaderboard/tournament-ratings.tsx';
import { useLiveTournament } from '../live/live.ts';
import { DeadEnd } from '../shell/fallback-pages.tsx';
import { counted, formatDate } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { BoardWall } from './board-wall.tsx';
import { CrossTable } from './cross-table.tsx';
import { Holdups } from './holdups.tsx';
import { Progress } from './progress.tsx';
import { TournamentActions } from './tournament-actions.tsx';
import { StatusBadge } from './tournament-labels.tsx';
import { titleOf } from './wording.ts';

export function TournamentPage(): ReactNode {
  const id = tournamentIdSchema.safeParse(useParams({ from: '/tournaments/$id' }).id).data;
  return id ? <TournamentLoader key={id} id={id} /> : <TournamentNotFound />;
}

function TournamentNotFound(): ReactNode {
  return (
    <DeadEnd title="Tournament not found">
      This arena has no tournament with that id. The link may be cut short.
    </DeadEnd>
  );
}

function TournamentLoader({ id }: { id: string }): ReactNode {
  const query = useTournament(id);
  if (hasStatus(query.error, 404)) return <TournamentNotFound />;
  const skeleton = (
    <div className="space-y-5 pt-19">
      <div className="card h-28" />
      <div className="card h-72" />
    </div>
  );
  return (
    <Loaded query={query} what="the tournament" skeleton={skeleton}>
      {(fetched) => <LiveTournament fetched={fetched} />}
    </Loaded>
  );
}

function LiveTournament({ fetched }: { fetched: TournamentView }): ReactNode {
  const tournament = useLiveTournament(fetched);
  const { id, status, started_at, pairs, seed } = tournament;
  const summary = (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
      <span>
        <time dateTime={started_at}>{formatDate(started_at)}</time> · {counted(pairs, 'pair')} · seed {seed}
      </span>
      <span role="status" className="flex">
        <StatusBadge status={status} />
      </span>
    </div>
  );
  const actions = (
    <TournamentActions tournament={tournament}>
      <Link to="/history" search={{ tournament: id }} className="button">
        Matches
      </Link>
      <ExportMenu filters={{ tournament: id }} />
    </TournamentActions>
  );
  return (
    <Page title={titleOf(tournament)} summary={summary} actions={actions}>
      <Holdups tournament={tournament} />
      <Progress tournament={tournament} />
      <CrossTable tournament={tournament} />
      {!hasEnded(tournament) && <BoardWall tournament={tournament} />}
      <Panel
        title="Ratings"
        aside={
          <Link to="/leaderboard" search={{ tournament: id }} className="link">
            In detail
          </Link>
        }
      >
        <TournamentRatings tournamentId={id} />
      </Panel>
    </Page>
  );
}
