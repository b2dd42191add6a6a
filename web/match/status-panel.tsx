import type { ReactNode } from 'react';
import { CELLS, type Player, playerAt } from '#contracts';
import { Disc } from '../board/disc.tsx';
import { agentOf, rejectionsAt } from '../live/live-match.ts';
import type { ReplayProps } from '../replay/use-playback.ts';
import { Button } from '../ui/controls.tsx';
import { formatDuration } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Notice } from '../ui/notice.tsx';
import { explanationOf, headlineOf } from './wording.ts';

type StatusProps = ReplayProps & { yours: readonly Player[] };

interface Summary {
  player: Player | null;
  headline: string;
  note: string;
}

function summarise({ match, playback: { ply, lastPly, mode }, yours }: StatusProps): Summary {
  const isOver = match.status !== 'playing';
  // The result stays hidden while the replay is still catching up with the last move.
  if (isOver && (ply === lastPly || mode !== 'following')) {
    return { player: match.winner_player, headline: headlineOf(match), note: explanationOf(match) };
  }
  const player = playerAt(ply);
  const agent = agentOf(match, player);
  const toMove = { player, headline: `${agent} to move` };
  // A human player is not told that the replay is behind during the short pause between two moves.
  const isBehind = ply < lastPly && !(yours.length > 0 && mode === 'following');
  if (isBehind) {
    return {
      ...toMove,
      note: mode === 'following' ? 'Slowed down, so that you can follow.' : 'The match goes on.',
    };
  }
  if (yours.includes(player)) {
    return {
      player,
      headline: yours.length > 1 ? `Your move, as ${player}` : 'Your move',
      note: 'Pick a column, press 0 to 6, or aim with ← → and press Enter.',
    };
  }
  if (!match.thinking || ply < lastPly) return { ...toMove, note: `Move ${ply + 1}.` };
  const limit = formatDuration(match.thinking.timeout_ms);
  return {
    player,
    headline: `${agent} is thinking`,
    note: `Move ${ply + 1}. The agent has ${limit} once a runner starts it.`,
  };
}

/** Shows whose move it is, or how the match ended. */
export function StatusPanel({ match, playback, yours }: StatusProps): ReactNode {
  const { player, headline, note } = summarise({ match, playback, yours });
  const { ply, lastPly, mode, dispatch } = playback;
  const isLive = match.status === 'playing';
  const canSkip =
    ply < lastPly && (isLive ? yours.length === 0 || mode !== 'following' : mode === 'following');
  const rejection = isLive ? rejectionsAt(match, lastPly).at(-1) : undefined;
  return (
    <section aria-label="Match status" className="card space-y-3 p-4">
      <div className="flex items-center gap-3">
        {player && <Disc player={player} className="size-9" />}
        <div className="min-w-0 flex-1 wrap-anywhere">
          <h2 className="text-lg leading-6 font-semibold tracking-tight">{headline}</h2>
          <p className="text-muted">{note}</p>
        </div>
        {canSkip && (
          <Button onClick={() => dispatch({ type: 'seek', ply: CELLS })}>
            <span className="max-lg:sr-only">{isLive ? 'Skip to live' : 'Skip to the end'}</span>
            <Icon name="last" />
          </Button>
        )}
      </div>
      {rejection && (
        <Notice tone="warn">
          Asking {rejection.agent} again. {rejection.message}
        </Notice>
      )}
    </section>
  );
}
