import type { ReactNode } from 'react';
import { Disc } from '../board/disc.tsx';
import type { GradedMatch } from '../client/analysis.ts';
import { moveErrorAt, turnAt, valueForMover } from './grades.ts';
import { MoveErrorMark } from './move-error-mark.tsx';
import { usePosition } from './use-position.ts';
import { adviceOf, verdictOf, WINNING_MOVE } from './wording.ts';

/** Shows the grade of the move at this ply, and the best columns if the move was an error. */
export function MoveVerdict({ graded, ply }: { graded: GradedMatch; ply: number }): ReactNode {
  const turn = turnAt(graded, ply);
  const before = valueForMover(graded, ply);
  const moveError = moveErrorAt(graded, ply);
  const { analysis } = usePosition(moveError && graded.moves.slice(0, ply));
  if (!turn || !before) {
    return (
      <p className="text-muted">
        {ply < 0 ? 'Choose a move to see its grade.' : 'The moves of the opening are not graded.'}
      </p>
    );
  }
  const hasWon = graded.reason === 'connect_four' && ply === graded.moves.length - 1;
  const { title, note } = hasWon ? WINNING_MOVE : verdictOf(turn, before, ply === graded.losing_ply);
  return (
    <>
      <p className="flex items-center gap-2">
        <Disc player={turn.player} />
        <span className="font-semibold">{title}</span>
        {moveError && <MoveErrorMark moveError={moveError} />}
        <span className="caption ml-auto shrink-0">Move {ply + 1}</span>
      </p>
      <p className="mt-0.5 text-muted">
        {note} {analysis && adviceOf(analysis)}
      </p>
    </>
  );
}
