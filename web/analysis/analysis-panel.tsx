import type { ReactNode } from 'react';
import type { Player } from '#contracts';
import { Disc } from '../board/disc.tsx';
import type { GradedMatch } from '../client/analysis.ts';
import { agentOf } from '../live/live-match.ts';
import type { PlaybackHandle } from '../replay/use-playback.ts';
import { Button, Switch } from '../ui/controls.tsx';
import { IN_REPORT } from '../ui/in-report.ts';
import { Panel } from '../ui/page.tsx';
import { useNeedsSignIn } from '../ui/sign-in-link.tsx';
import { tallyOf } from './grades.ts';
import { MoveVerdict } from './move-verdict.tsx';
import type { AnalysisProps, AnalysisState } from './use-analysis-state.ts';
import { ValueFigure } from './value-chart.tsx';
import { tallyText } from './wording.ts';

const PENDING_NOTE = IN_REPORT
  ? 'This match was not graded when the report was written.'
  : 'Grading is pending. This page updates when it is done.';

/** The graded match, or null until the replay has reached the last move, so that the summary does not give away the result. */
function summaryOf({ playback, analysisState }: AnalysisProps): GradedMatch | null {
  return playback.revealedPly === playback.lastPly ? analysisState.graded : null;
}

export function AnalysisPanel(props: AnalysisProps): ReactNode {
  const { playback, analysisState } = props;
  const summary = summaryOf(props);
  const controls = (
    <div className="flex items-center gap-3">
      {summary && <LosingMove ply={summary.losing_ply} playback={playback} />}
      <Switch label="Show analysis" isOn={analysisState.isOn} onToggle={analysisState.toggle} />
    </div>
  );
  return (
    <Panel title="Analysis" aside={!analysisState.isLocked && controls}>
      <Body {...props} />
    </Panel>
  );
}

function LosingMove({ ply, playback }: { ply: number | null; playback: PlaybackHandle }): ReactNode {
  if (ply === null) return <span className="caption">No losing move</span>;
  return (
    <Button className="h-7 px-2.5 text-xs" onClick={() => playback.dispatch({ type: 'seek', ply: ply + 1 })}>
      Go to the losing move
    </Button>
  );
}

function Body(props: AnalysisProps): ReactNode {
  const { match, playback, analysisState } = props;
  const { isOn, graded } = analysisState;
  const needsSignIn = useNeedsSignIn();
  if (analysisState.isLocked)
    return <Line>Off while you play. Your moves are graded when the match ends.</Line>;
  if (!isOn) return <Line>Compares the game with perfect play.</Line>;
  if (needsSignIn) return <Line>Values and grades are for the operator only.</Line>;
  if (match.status === 'playing') return <Line>Moves are graded when the match ends.</Line>;
  // Each part has a fixed height, so that the page does not shift when the grades arrive.
  return (
    <div className="divide-y divide-line">
      <div className="space-y-3 px-4 py-3">
        <div className="h-20">
          {graded ? <ValueFigure graded={graded} playback={playback} /> : <Pending {...analysisState} />}
        </div>
        <div className="grid grid-cols-2 gap-x-4">
          <Accuracy {...props} player="X" />
          <Accuracy {...props} player="O" />
        </div>
      </div>
      <div className="h-21 overflow-y-auto px-4 py-2.5">
        {graded ? (
          <MoveVerdict graded={graded} ply={playback.ply - 1} />
        ) : (
          <p className="text-muted">Each move's grade shows here.</p>
        )}
      </div>
    </div>
  );
}

function Line({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-4 py-3 text-muted">{children}</p>;
}

function Pending({ isGrading, gradingError }: AnalysisState): ReactNode {
  const waiting = isGrading && PENDING_NOTE;
  return (
    <p className="grid h-full place-items-center overflow-y-auto rounded-lg bg-sunken px-4 text-center text-muted">
      {waiting || (gradingError && `Could not load the grades. ${gradingError.message}`)}
    </p>
  );
}

function Accuracy({ player, ...props }: AnalysisProps & { player: Player }): ReactNode {
  const graded = summaryOf(props);
  const share = graded?.[player === 'X' ? 'accuracy_a' : 'accuracy_b'] ?? null;
  return (
    <figure
      aria-label={`Accuracy of ${agentOf(props.match, player)} (${player})`}
      title="The share of best moves, among the positions where the choice mattered."
      className="min-w-0"
    >
      <p className="flex h-6 items-center gap-2">
        <Disc player={player} />
        <span className="caption">Accuracy</span>
        <span className="text-base font-semibold tabular-nums">
          {share === null ? '–' : `${Math.round(100 * share)}%`}
        </span>
      </p>
      <p className="h-4 truncate text-xs text-muted sm:pl-6">
        {graded && tallyText(tallyOf(graded, player))}
      </p>
    </figure>
  );
}
