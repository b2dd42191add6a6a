import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { counted, hasEnded, type TournamentView, tournamentIdSchema } from '#contracts';
import { useTournament } from '../client/tournaments.ts';
import { ExportMenu } from '../export/export-menu.tsx';
import { PaperTables } from '../leaderboard/paper-tables.tsx';
import { TournamentRatings } from '../leaderboard/tournament-ratings.tsx';
import { useLiveTournament } from '../live/live.ts';
import { VoidButton } from '../match/void-button.tsx';
import { ManifestLink, RunActions } from '../runs/run-actions.tsx';
import { VerdictCard } from '../runs/verdict.tsx';
import { Byline, RecordPage } from '../shell/record-page.tsx';
import { ButtonLink, TextLink } from '../ui/links.tsx';
import { Notice } from '../ui/notice.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { CrossTable } from './cross-table.tsx';
import { LiveBoards } from './live-boards.tsx';
import { Progress } from './progress.tsx';
import { TournamentWarnings } from './warnings.tsx';
import { titleOf } from './wording.ts';

export function TournamentPage(): ReactNode {
  const id = tournamentIdSchema.safeParse(useParams({ from: '/tournaments/$id' }).id).data;
  return (
    <RecordPage kind="Tournament" id={id} useRecord={useTournament}>
      {(fetched) => <LiveTournament fetched={fetched} />}
    </RecordPage>
  );
}

function LiveTournament({ fetched }: { fetched: TournamentView }): ReactNode {
  const live = useLiveTournament(fetched);
  // The gateway stops streaming a tournament once it ends, so from then on use the fetched copy, which shows a later voiding.
  const tournament = hasEnded(fetched) && fetched.running.length === 0 ? fetched : live;
  const { id, status, started_at, pairs, seed, voided, agents, comparison } = tournament;
  const summary = (
    <Byline
      since={started_at}
      facts={[`${comparison ? 'at most ' : ''}${counted(pairs, 'pair')}`, `seed ${seed}`]}
      status={status}
    />
  );
  const actions = (
    <RunActions kind="tournament" run={tournament}>
      <ButtonLink to="/history" search={{ tournament: id }}>
        Matches
      </ButtonLink>
      <ExportMenu filters={{ tournament: id }}>
        <PaperTables tournament={tournament} />
      </ExportMenu>
      <ManifestLink kind="tournament" id={id} />
      <VoidButton id={id} kind="tournament" voided={voided} />
    </RunActions>
  );
  const inDetail = (
    <TextLink to="/leaderboard" search={{ tournament: id }}>
      In detail
    </TextLink>
  );
  return (
    <Page title={titleOf(tournament)} summary={summary} actions={actions}>
      {voided && (
        <Notice tone="warn">
          This tournament is void. Its games stay in history, and are left out of every rating and figure.
        </Notice>
      )}
      <TournamentWarnings tournament={tournament} />
      {comparison && <VerdictCard comparison={{ ...comparison, agents }} isOver={hasEnded(tournament)} />}
      <Progress tournament={tournament} />
      <CrossTable tournament={tournament} />
      {!hasEnded(tournament) && <LiveBoards tournament={tournament} />}
      {!voided && (
        <Panel title="Ratings" aside={inDetail}>
          <TournamentRatings tournamentId={id} />
        </Panel>
      )}
    </Page>
  );
}
