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
import { Page, Panel } from '../ui/page.tsx';
import { AnchorForm } from './anchor-form.tsx';
import { CostPanel } from './cost/cost-panel.tsx';
import { PaperTables } from './paper-tables.tsx';
import { formatRating, TABLE_FIGURES } from './ratings/figures.ts';
import { LevelsPanel } from './ratings/levels-panel.tsx';
import { AnchorNote, GroupsNote, OwnTableNote } from './ratings/notes.tsx';
import { groupsOf, nameOf, type RankedRating } from './ratings/ranking.ts';
import { RatingRows } from './ratings/rating-rows.tsx';
import { RatingsTable } from './ratings/ratings-table.tsx';
import { ReadingGuide } from './reading-guide.tsx';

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
          {(ratings) => <Groups groups={groupsOf(ratings)} />}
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

function Groups({ groups }: { groups: RankedRating[][] }): ReactNode {
  return (
    <>
      <OwnTableNote ratings={groups.flat()} className="card px-4 py-3" />
      <AnchorNote ratings={groups.flat()} />
      <GroupsNote groups={groups.length} />
      {groups.map((entries) => (
        <Group key={entries[0]?.group} entries={entries} isNamed={groups.length > 1} />
      ))}
      <ReadingGuide />
    </>
  );
}

function Group({ entries, isNamed }: { entries: RankedRating[]; isNamed: boolean }): ReactNode {
  const name = isNamed && `Group ${entries[0]?.group}`;
  const firstMove = (entries.find(({ is_anchor }) => is_anchor) ?? entries[0])?.first_move_advantage ?? 0;
  const ratings = (
    <div className="@container">
      <div className="overflow-x-auto @max-[67rem]:hidden">
        <RatingsTable entries={entries} figures={TABLE_FIGURES} />
      </div>
      <div className="@min-[67rem]:hidden">
        <RatingRows entries={entries} />
      </div>
      <p className="border-t border-line px-4 py-2.5 text-xs text-muted">
        Bars are 95% intervals. Moving first is worth {formatRating(firstMove)} points in these games, which
        the ratings allow for.
      </p>
    </div>
  );
  return (
    <>
      {name ? <Panel title={name}>{ratings}</Panel> : <div className="card overflow-hidden">{ratings}</div>}
      <LevelsPanel
        title={name ? `${name}: accuracy by level` : 'Accuracy by level'}
        rows={entries.map((rating) => ({ name: nameOf(rating), rating }))}
      />
      <CostPanel
        entries={entries}
        title={name ? `${name}: strength against cost` : 'Strength against cost'}
      />
    </>
  );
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
