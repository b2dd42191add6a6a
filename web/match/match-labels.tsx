import type { ReactNode } from 'react';
import { type MatchSummary, type Player, whyUnrated } from '#contracts';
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
    <Badge tone="warn" title="Left out of ratings and statistics.">
      Void
    </Badge>
  );
}

export function MatchBadges({ match }: { match: MatchSummary }): ReactNode {
  const why = whyUnrated(match);
  return (
    <>
      {match.status === 'playing' && (
        <Badge tone="good">
          <Pulse />
          Live
        </Badge>
      )}
      {why && <Badge title={why}>Unrated</Badge>}
      {match.voided && <VoidBadge />}
    </>
  );
}
