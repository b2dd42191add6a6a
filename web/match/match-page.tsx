import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { type Game, matchIdSchema, whyUnrated } from '#contracts';
import { AnalysisPanel } from '../analysis/analysis-panel.tsx';
import { ColumnValues } from '../analysis/column-values.tsx';
import { moveErrorAt } from '../analysis/grades.ts';
import { MoveErrorOnBoard } from '../analysis/move-error-mark.tsx';
import { useAnalysisState } from '../analysis/use-analysis-state.ts';
import { Board, ColumnNumbers } from '../board/board.tsx';
import { useGame } from '../client/queries.ts';
import { useLiveMatch } from '../live/live.ts';
import { ColumnPicker } from '../play/column-picker.tsx';
import { TurnStrip } from '../play/turn-strip.tsx';
import { useSeat } from '../play/use-seat.ts';
import { ReplayControls } from '../replay/replay-controls.tsx';
import { usePlayback } from '../replay/use-playback.ts';
import { Byline, RecordPage } from '../shell/record-page.tsx';
import { formatDuration } from '../ui/format.ts';
import { TextLink } from '../ui/links.tsx';
import { Notice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { MatchActions } from './match-actions.tsx';
import { MatchBadges } from './match-labels.tsx';
import { MoveList } from './move-list.tsx';
import { Seats } from './seats.tsx';
import { StatusPanel } from './status-panel.tsx';
import { TurnPanel } from './turn-panel.tsx';
import { announcementOf } from './wording.ts';

const LAYOUT = 'grid grid-cols-1 items-start gap-5 md:grid-cols-2';

export function MatchPage(): ReactNode {
  const id = matchIdSchema.safeParse(useParams({ from: '/matches/$id' }).id).data;
  const skeleton = (
    <div className={`${LAYOUT} pt-19`}>
      <div className="card aspect-square" />
      <div className="card h-72" />
    </div>
  );
  return (
    <RecordPage kind="Match" id={id} useRecord={useGame} skeleton={skeleton}>
      {(game) => <MatchView game={game} />}
    </RecordPage>
  );
}

function MatchView({ game }: { game: Game }): ReactNode {
  const match = useLiveMatch(game);
  const playback = usePlayback(match);
  const seat = useSeat(match, playback);
  const analysisState = useAnalysisState(match, seat.isSeated);
  const replay = { match, playback };
  const moves = match.moves.slice(0, playback.ply);
  const moveError = moveErrorAt(analysisState.graded, playback.ply - 1);
  const summary = (
    <Byline
      since={match.started_at}
      facts={[match.duration_ms !== null && `played in ${formatDuration(match.duration_ms)}`]}
    >
      <MatchBadges match={match} />
      {!match.rated && <span>{whyUnrated(match)}</span>}
      {match.tournament_id && (
        <TextLink to="/tournaments/$id" params={{ id: match.tournament_id }}>
          Part of a tournament
        </TextLink>
      )}
    </Byline>
  );
  return (
    <Page
      title={`${match.agent_a} vs ${match.agent_b}`}
      summary={summary}
      actions={<MatchActions match={match} />}
    >
      <div className={LAYOUT}>
        <div className="card flex flex-col gap-3 p-3 sm:p-4 md:sticky md:top-4">
          <Seats {...replay} yours={seat.players} />
          <div>
            {seat.isSeated ? (
              <TurnStrip {...replay} seat={seat} />
            ) : (
              <ColumnValues {...replay} analysisState={analysisState} />
            )}
            <div className="relative">
              <Board moves={moves}>
                {moveError && <MoveErrorOnBoard moveError={moveError} moves={moves} />}
              </Board>
              {seat.isSeated && playback.mode === 'following' && <ColumnPicker moves={moves} seat={seat} />}
            </div>
            <ColumnNumbers />
          </div>
          {seat.refusal && <Notice tone="bad">Your move was not played. {seat.refusal.message}</Notice>}
          <ReplayControls playback={playback} />
          <p role="status" className="sr-only">
            {announcementOf(match, playback.ply)}
          </p>
        </div>
        <div className="space-y-4">
          <StatusPanel {...replay} yours={seat.players} />
          <AnalysisPanel {...replay} analysisState={analysisState} />
          <MoveList {...replay} graded={analysisState.graded} isSeated={seat.isSeated} />
          <TurnPanel match={match} ply={playback.ply} />
        </div>
      </div>
    </Page>
  );
}
