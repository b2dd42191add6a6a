import { useLayoutEffect, useRef, useState } from 'react';
import { openColumns, type Player, playerAt, playerSchema } from '#contracts';
import { useMove } from '../client/mutations.ts';
import type { LiveMatch } from '../live/live-match.ts';
import type { PlaybackHandle } from '../replay/use-playback.ts';
import { seatStore } from './seat-store.ts';

export interface Seat {
  /** The sides that this browser plays; none for a spectator, and none once the match has ended. */
  players: Player[];
  isSeated: boolean;
  /** Whether the match is waiting for this browser's move, even if the user is viewing an earlier position. */
  isYourTurn: boolean;
  /** It is this browser's turn, the latest position is shown, and no move is being sent. */
  canMove: boolean;
  /** Why the move for this position was not made. */
  refusal: Error | null;
  move: (column: number) => void;
}

export function useSeat(match: LiveMatch, playback: PlaybackHandle): Seat {
  const [tokens] = useState(() => seatStore.tokensFor(match.id));
  const mutation = useMove(match.id);
  // The ply of the last move sent. It is a ref, because two key presses can come before the next render.
  const sentPly = useRef<number>(null);
  const ply = match.moves.length;
  const players = match.status === 'playing' ? playerSchema.options.filter((player) => tokens[player]) : [];
  const seat_token = tokens[playerAt(ply)];
  const isYourTurn = players.includes(playerAt(ply));
  const isForThisPly = mutation.variables?.ply === ply;
  const canMove = isYourTurn && playback.ply === ply && !(isForThisPly && !mutation.isError);

  // Show the user's own move at once. The pause between moves is only there to help spectators follow.
  const isOwnDiscNext =
    playback.mode === 'following' && playback.ply === sentPly.current && playback.ply < ply;
  useLayoutEffect(() => {
    if (isOwnDiscNext) playback.dispatch({ type: 'tick' });
  });

  const move = (column: number): void => {
    if (!canMove || !seat_token || sentPly.current === ply || !openColumns(match.moves).includes(column))
      return;
    sentPly.current = ply;
    const onError = (): void => {
      sentPly.current = null;
    };
    mutation.mutate({ seat_token, column, ply }, { onError });
  };
  const refusal = isForThisPly ? mutation.error : null;
  return { players, isSeated: players.length > 0, isYourTurn, canMove, refusal, move };
}
