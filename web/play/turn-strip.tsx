import type { ReactNode } from 'react';
import { playerAt } from '#contracts';
import { Disc } from '../board/disc.tsx';
import { agentOf } from '../live/live-match.ts';
import type { ReplayProps } from '../replay/use-playback.ts';
import type { Seat } from './use-seat.ts';

const STRIP = 'mb-2.5 flex h-7 w-full items-center justify-center gap-2 rounded-md px-2 text-xs font-medium';

/** Tells a human player whose turn it is. It replaces the strip of column values, and has the same height. */
export function TurnStrip({ match, playback, seat }: ReplayProps & { seat: Seat }): ReactNode {
  const { ply, lastPly, mode, dispatch } = playback;
  if (mode !== 'following') {
    return (
      <button
        type="button"
        className={`${STRIP} bg-sunken text-accent`}
        onClick={() => dispatch({ type: 'seek', ply: lastPly })}
      >
        {seat.isYourTurn ? 'It is your move. Back to the game' : 'Back to the game'}
      </button>
    );
  }
  const player = playerAt(ply);
  const isYours = seat.players.includes(player);
  return (
    <p
      aria-live="polite"
      className={`${STRIP} ${isYours ? 'bg-accent/12 text-accent' : 'bg-sunken text-muted'}`}
    >
      <Disc player={player} className="size-3.5" />
      <span className="truncate">
        {isYours ? 'Your move: pick a column' : `Waiting for ${agentOf(match, player)}`}
      </span>
    </p>
  );
}
