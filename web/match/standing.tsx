import type { ReactNode } from 'react';
import { CELLS, type Player, playerAt } from '#contracts';
import { Disc } from '../board/disc.tsx';
import { agentOf, type LiveMatch, rejectionsAt } from '../live/live-match.ts';
import { Button } from '../ui/controls.tsx';
import { formatDuration } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Notice } from '../ui/notice.tsx';
import type { PlaybackHandle } from './use-playback.ts';
import { explanationOf, headlineOf } from './wording.ts';

interface Summary {
  player: Player | null;
  headline: string;
  note: string;
}

function summarise(
  match: LiveMatch,
  { ply, lastPly, mode }: PlaybackHandle,
  yours: readonly Player[],
): Summary {
  const isOver = match.status !== 'playing';
  // The result waits for the last disc to fall, unless the user is looking back.
  if (isOver && (ply === lastPly || mode !== 'following')) {
    return { player: match.winner_player, headline: headlineOf(match), note: explanationOf(match) };
  }
  const player = playerAt(ply);
  const agent = agentOf(match, player);
  const toMove = { player, headline: `${agent} to move` };
  // For a player, the beat between two discs is part of the game and no delay to explain.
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
    note: `Move ${ply + 1}. It has ${limit} from when it starts.`,
  };
}

interface StandingProps {
  match: LiveMatch;
  playback: PlaybackHandle;
  yours: readonly Player[];
}

/** How the match stands: whose move it is, or how it ended. */
export function Standing({ match, playback, yours }: StandingProps): ReactNode {
  const { player, headline, note } = summarise(match, playback, yours);
  const { ply, lastPly, mode, dispatch } = playback;
  const isLive = match.status === 'playing';
  const canSkip =
    ply < lastPly && (isLive ? yours.length === 0 || mode !== 'following' : mode === 'following');
  const rejection = isLive ? rejectionsAt(match, lastPly).at(-1) : undefined;
  return (
    <section aria-label="Standing" className="card space-y-3 p-4">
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
