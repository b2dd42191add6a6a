import type { ReactNode } from 'react';
import { type Blunder, heightOf, playerAt } from '#contracts';
import { MoveErrorOnBoard } from '../../analysis/move-error-mark.tsx';
import { Board } from '../../board/board.tsx';
import { centreOf } from '../../board/geometry.ts';
import { MatchLink } from '../../ui/links.tsx';
import { Placeholder } from '../../ui/notice.tsx';
import { Panel } from '../../ui/page.tsx';

export function WorstBlunders({ blunders }: { blunders: Blunder[] }): ReactNode {
  return (
    <Panel title="Worst blunders">
      {blunders.length === 0 ? (
        <Placeholder title="No blunders found">
          In its graded games, it has never turned a win or a draw into a loss.
        </Placeholder>
      ) : (
        <ul className="grid grid-cols-2 p-2 sm:grid-cols-3 lg:grid-cols-5">
          {blunders.map((blunder) => (
            <li key={`${blunder.match_id} ${blunder.ply}`}>
              <BlunderLink blunder={blunder} />
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}

function BlunderLink({ blunder }: { blunder: Blunder }): ReactNode {
  const { match_id, opponent, ply, column } = blunder;
  const moves = [...blunder.moves, column];
  const { x, y } = centreOf([heightOf(blunder.moves, column), column]);
  return (
    <MatchLink
      id={match_id}
      ply={moves.length}
      className="block h-full rounded-lg p-2 -outline-offset-2 hover:bg-sunken"
    >
      <div aria-hidden>
        <Board moves={moves} still>
          <circle cx={x} cy={y} r={45} fill="none" stroke="white" strokeWidth={10} />
          <MoveErrorOnBoard moveError="blunder" moves={moves} />
        </Board>
      </div>
      <p className="mt-2 font-medium">{headlineOf(blunder)}</p>
      <p className="text-xs text-muted wrap-anywhere">
        Move {ply + 1}, column {column}, as {playerAt(ply)} against {opponent}
      </p>
    </MatchLink>
  );
}

function headlineOf({ missed_win, missed_block, threw_away }: Blunder): string {
  if (missed_win) return 'Missed a win in one';
  return missed_block ? 'Missed a block' : `Threw away a ${threw_away}`;
}
