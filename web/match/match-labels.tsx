import type { ReactNode } from 'react';
import type { MatchSummary, Player } from '#contracts';
import { Disc } from '../board/disc.tsx';
import { agentOf } from '../live/live-match.ts';
import { Badge, Pulse } from '../ui/badge.tsx';

export function PlayerName({ match, player }: { match: MatchSummary; player: Player }): ReactNode {
  const agent = agentOf(match, player);
  return (
    <span className="flex min-w-0 items-center gap-2">
      <Disc player={player} />
      <span title={agent} className={`truncate ${match.winner_player === player ? 'font-semibold' : ''}`}>
        {agent}
      </span>
    </span>
  );
}

export function VoidBadge(): ReactNode {
  return (
    <Badge tone="warn" title="It is left out of every figure.">
      Void
    </Badge>
  );
}

export function MatchBadges({ match }: { match: MatchSummary }): ReactNode {
  return (
    <>
      {match.status === 'playing' && (
        <Badge tone="good">
          <Pulse />
          Live
        </Badge>
      )}
      {!match.rated && <Badge title="The result says nothing about the agents' strength.">Unrated</Badge>}
      {match.voided && <VoidBadge />}
    </>
  );
}
