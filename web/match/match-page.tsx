import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { type Game, matchIdSchema, whyUnrated } from '#contracts';
import { ColumnValues } from '../analysis/column-values.tsx';
import { useAnalysisState } from '../analysis/use-analysis-state.ts';
import { useGame } from '../client/queries.ts';
import { useLiveMatch } from '../live/live.ts';
import { TurnStrip } from '../play/turn-strip.tsx';
import { useSeat } from '../play/use-seat.ts';
import { usePlayback } from '../replay/use-playback.ts';
import { Byline, RecordPage } from '../shell/record-page.tsx';
import { formatDuration } from '../ui/format.ts';
import { TextLink } from '../ui/links.tsx';
import { Page } from '../ui/page.tsx';
import { MatchActions } from './match-actions.tsx';
import { MatchBadges } from './match-labels.tsx';
import { MatchViewer, VIEWER_LAYOUT } from './match-viewer.tsx';
import { TurnPanel } from './turn-panel.tsx';

export function MatchPage(): ReactNode {
  const id = matchIdSchema.safeParse(useParams({ from: '/matches/$id' }).id).data;
  const skeleton = (
    <div className={`${VIEWER_LAYOUT} pt-19`}>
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
  const aboveBoard = seat.isSeated ? (
    <TurnStrip {...replay} seat={seat} />
  ) : (
    <ColumnValues {...replay} analysisState={analysisState} />
  );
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
      <MatchViewer {...replay} analysisState={analysisState} seat={seat} aboveBoard={aboveBoard}>
        <TurnPanel match={match} ply={playback.ply} />
      </MatchViewer>
    </Page>
  );
}
