import { useNavigate, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useLeaderboard } from '../client/leaderboard.ts';
import { useTournament } from '../client/tournaments.ts';
import { ExportMenu } from '../export/export-menu.tsx';
import { TournamentFilter } from '../history/tournament-filter.tsx';
import { QuickTournament } from '../start/quick-starts.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { Loaded, StaleNotice } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { AnchorForm } from './anchor-form.tsx';
import { PaperTables } from './paper-tables.tsx';
import { RatingGroups } from './rating-groups.tsx';
import { groupsOf } from './ratings/ranking.ts';

const TOURNAMENT_POLL_MS = 5000;

export function LeaderboardPage(): ReactNode {
  const { tournament, anchor } = useSearch({ from: '/leaderboard' });
  const navigate = useNavigate({ from: '/leaderboard' });
  const query = useLeaderboard(tournament, anchor);
  // The unanchored rows fill the anchor's form, even when the anchor in the URL is refused.
  const candidates = useLeaderboard(tournament).data ?? [];
  const games = (query.data ?? []).reduce((total, rating) => total + rating.games, 0) / 2;
  const source =
    games > 0 ? `${games.toLocaleString('en')} rated ${games === 1 ? 'game' : 'games'}` : 'rated games';
  return (
    <Page
      title="Leaderboard"
      summary={`Who plays best, how certain that is and what each agent costs, from ${source}.`}
      actions={
        <ExportMenu filters={{ tournament }}>
          {tournament ? (
            <TournamentTables id={tournament} anchor={anchor} />
          ) : (
            <PaperTables anchor={anchor} />
          )}
        </ExportMenu>
      }
    >
      {tournament && (
        <TournamentFilter id={tournament} onClear={() => void navigate({ search: { anchor } })} />
      )}
      {(candidates.length > 0 || anchor) && (
        <AnchorForm
          key={`${anchor} ${candidates.length > 0}`}
          ratings={candidates}
          anchor={anchor}
          onChange={(chosen) => void navigate({ search: { tournament, anchor: chosen } })}
        />
      )}
      <StaleNotice query={query} />
      <div className={query.data?.length ? 'space-y-5' : 'card'}>
        <Loaded query={query} what="the leaderboard" empty={<NoRatings isNarrowed={Boolean(tournament)} />}>
          {(ratings) => <RatingGroups groups={groupsOf(ratings)} />}
        </Loaded>
      </div>
    </Page>
  );
}

/** A tournament's table downloads. It polls the tournament, which the tables' captions describe, as games are played. */
function TournamentTables({ id, anchor }: { id: string; anchor: string | undefined }): ReactNode {
  const tournament = useTournament(id, TOURNAMENT_POLL_MS).data;
  return tournament && <PaperTables tournament={tournament} anchor={anchor} />;
}

function NoRatings({ isNarrowed }: { isNarrowed: boolean }): ReactNode {
  return isNarrowed ? (
    <Placeholder
      title="No ratings from this tournament"
      action={<ButtonLink to="/leaderboard">Rate every match</ButtonLink>}
    >
      They appear with its first rated result, unless it is void.
    </Placeholder>
  ) : (
    <Placeholder
      title="No ratings yet"
      action={
        <>
          <QuickTournament />
          <ButtonLink to="/tournaments">Choose the players</ButtonLink>
        </>
      }
    >
      A rating needs a rated match between two different agents. A tournament of the built-in bots is free and
      quick.
    </Placeholder>
  );
}
