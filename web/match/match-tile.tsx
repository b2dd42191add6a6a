import type { ReactNode } from 'react';
import type { MatchSummary } from '#contracts';
import { Board } from '../board/board.tsx';
import { useLiveMatch } from '../live/live.ts';
import { Pulse } from '../ui/badge.tsx';
import { MatchLink } from '../ui/links.tsx';
import { PlayerName } from './match-labels.tsx';
import { ThinkingClock } from './thinking-clock.tsx';
import { headlineOf } from './wording.ts';

/** A small live board that links to its match. */
export function MatchTile({ summary }: { summary: MatchSummary }): ReactNode {
  const match = useLiveMatch(summary);
  return (
    <MatchLink id={match.id} className="block space-y-2 rounded-lg p-2 hover:bg-sunken">
      <div aria-hidden>
        <Board moves={match.moves} />
      </div>
      <div className="space-y-1">
        {(['X', 'O'] as const).map((player) => (
          <div key={player} className="flex items-center justify-between gap-2">
            <PlayerName match={match} player={player} />
            {match.thinking?.player === player && (
              <span className="flex items-center gap-1.5 text-xs font-medium text-accent">
                <Pulse />
                <ThinkingClock thinking={match.thinking} />
              </span>
            )}
          </div>
        ))}
        {match.status !== 'playing' && <p className="caption truncate">{headlineOf(match)}</p>}
      </div>
    </MatchLink>
  );
}
