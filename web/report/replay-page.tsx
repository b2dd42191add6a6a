import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { type Replay, whyUnrated } from '#contracts';
import { useAnalysisState } from '../analysis/use-analysis-state.ts';
import { INITIAL_STREAM_STATE, type LiveMatch, liveMatchOf } from '../live/live-match.ts';
import { MatchBadges } from '../match/match-labels.tsx';
import { MatchViewer } from '../match/match-viewer.tsx';
import { TurnPanel } from '../match/turn-panel.tsx';
import { usePlayback } from '../replay/use-playback.ts';
import { Byline } from '../shell/record-page.tsx';
import { Page } from '../ui/page.tsx';
import { replays, report } from './records.ts';
import { NotInReport } from './report-shell.tsx';

export function ReplayPage(): ReactNode {
  const { id } = useParams({ from: '/matches/$id' });
  const replay = replays.find(({ match }) => match.id === id);
  return replay ? <ReplayView key={id} replay={replay} /> : <NotInReport />;
}

function ReplayView({ replay }: { replay: Replay }): ReactNode {
  const match = endedMatchOf(replay);
  const playback = usePlayback(match);
  const analysisState = useAnalysisState(match, false);
  const summary = (
    <Byline since={match.started_at} facts={[whyUnrated(match)]}>
      <MatchBadges match={match} />
    </Byline>
  );
  return (
    <Page title={`${match.agent_a} vs ${match.agent_b}`} summary={summary}>
      <MatchViewer match={match} playback={playback} analysisState={analysisState}>
        {replay.turns ? (
          <TurnPanel match={match} ply={playback.ply} />
        ) : (
          <p className="caption px-4">
            {report.has_replies
              ? "This match's prompts and replies did not fit into the report."
              : 'This report leaves out prompts and replies.'}
          </p>
        )}
      </MatchViewer>
    </Page>
  );
}

/** The match with the latencies and rejected replies that the dashboard would learn from its stream. */
function endedMatchOf({ match, turns = [] }: Replay): LiveMatch {
  const attempts = turns.flatMap(({ ply, player, agent, attempts }) =>
    attempts.map((attempt) => ({ ply, player, agent, attempt })),
  );
  const played = attempts.filter(({ attempt }) => attempt.outcome === 'moved');
  return liveMatchOf(match, {
    ...INITIAL_STREAM_STATE,
    latencyMsByPly: Object.fromEntries(played.map(({ ply, attempt }) => [ply, attempt.latency_ms])),
    rejections: attempts.flatMap(({ attempt: { fault }, ...turn }) =>
      fault ? { game_id: match.id, ...turn, ...fault } : [],
    ),
  });
}
