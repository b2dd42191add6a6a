import type { ReactNode } from 'react';
import { AnalysisPanel } from '../analysis/analysis-panel.tsx';
import { moveErrorAt } from '../analysis/grades.ts';
import { MoveErrorOnBoard } from '../analysis/move-error-mark.tsx';
import type { AnalysisProps } from '../analysis/use-analysis-state.ts';
import { Board, ColumnNumbers } from '../board/board.tsx';
import { ColumnPicker } from '../play/column-picker.tsx';
import type { Seat } from '../play/use-seat.ts';
import { ReplayControls } from '../replay/replay-controls.tsx';
import { Notice } from '../ui/notice.tsx';
import { MoveList } from './move-list.tsx';
import { Seats } from './seats.tsx';
import { StatusPanel } from './status-panel.tsx';
import { announcementOf } from './wording.ts';

export const VIEWER_LAYOUT = 'grid grid-cols-1 items-start gap-5 md:grid-cols-2';

interface MatchViewerProps extends AnalysisProps {
  /** This browser's seat in the match. A report has none. */
  seat?: Seat;
  aboveBoard?: ReactNode;
  /** The panels that follow the list of moves. */
  children: ReactNode;
}

/** A match's board, controls and panels, for its page in the dashboard and in a report. */
export function MatchViewer({
  seat,
  aboveBoard,
  analysisState,
  children,
  ...replay
}: MatchViewerProps): ReactNode {
  const { match, playback } = replay;
  const yours = seat?.players ?? [];
  const moves = match.moves.slice(0, playback.ply);
  const moveError = moveErrorAt(analysisState.graded, playback.ply - 1);
  return (
    <div className={VIEWER_LAYOUT}>
      <div className="card flex flex-col gap-3 p-3 sm:p-4 md:sticky md:top-4">
        <Seats {...replay} yours={yours} />
        <div>
          {aboveBoard}
          <div className="relative">
            <Board moves={moves}>
              {moveError && <MoveErrorOnBoard moveError={moveError} moves={moves} />}
            </Board>
            {seat?.isSeated && playback.mode === 'following' && <ColumnPicker moves={moves} seat={seat} />}
          </div>
          <ColumnNumbers />
        </div>
        {seat?.refusal && <Notice tone="bad">Your move was not played. {seat.refusal.message}</Notice>}
        <ReplayControls playback={playback} />
        <p role="status" className="sr-only">
          {announcementOf(match, playback.ply)}
        </p>
      </div>
      <div className="space-y-4">
        <StatusPanel {...replay} yours={yours} />
        <AnalysisPanel {...replay} analysisState={analysisState} />
        <MoveList {...replay} graded={analysisState.graded} isSeated={seat?.isSeated ?? false} />
        {children}
      </div>
    </div>
  );
}
