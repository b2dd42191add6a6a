import type { ReactNode } from 'react';
import { type Player, playerAt } from '#contracts';
import { Disc } from '../board/disc.tsx';
import { agentOf } from '../live/live-match.ts';
import type { ReplayProps } from '../replay/use-playback.ts';
import { Badge, Pulse } from '../ui/badge.tsx';
import { KIND_NAMES } from '../ui/format.ts';
import { ThinkingClock, TimeLeft } from './thinking-clock.tsx';

interface SeatsProps extends ReplayProps {
  /** The sides that this browser plays. */
  yours: readonly Player[];
}

export function Seats(props: SeatsProps): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-2">
      <Seat {...props} player="X" />
      <Seat {...props} player="O" />
    </div>
  );
}

function Seat({ match, playback: { ply }, yours, player }: SeatsProps & { player: Player }): ReactNode {
  const isOver = match.status !== 'playing' && ply === match.moves.length;
  const hasTurn = !isOver && playerAt(ply) === player;
  const thinking = match.thinking?.player === player ? match.thinking : null;
  const agent = agentOf(match, player);
  const kind = player === 'X' ? match.kind_a : match.kind_b;
  return (
    <div
      className={`flex items-center gap-2.5 rounded-lg border px-2.5 py-1.5 motion-safe:transition-colors ${hasTurn ? 'border-accent bg-accent/8' : 'border-line'}`}
    >
      <Disc player={player} className="size-7" />
      <div className="min-w-0 flex-1">
        <p title={agent} className="truncate font-semibold">
          {yours.includes(player) ? 'You' : agent}
        </p>
        {thinking ? (
          <p className="flex items-center gap-1.5 text-xs font-medium text-accent">
            <Pulse />
            {kind === 'human' ? (
              <TimeLeft thinking={thinking} />
            ) : (
              <>
                Thinking <ThinkingClock thinking={thinking} />
              </>
            )}
          </p>
        ) : (
          <p className="text-xs text-muted">{KIND_NAMES[kind]}</p>
        )}
      </div>
      {isOver && match.winner_player === player && (
        <span className="max-lg:hidden">
          <Badge tone="good">Winner</Badge>
        </span>
      )}
    </div>
  );
}
