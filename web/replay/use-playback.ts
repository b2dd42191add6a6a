import { useNavigate, useSearch } from '@tanstack/react-router';
import { type Dispatch, useEffect, useReducer, useRef } from 'react';
import { CELLS, type MatchSummary } from '#contracts';
import type { LiveMatch } from '../live/live-match.ts';
import { useKeyDown } from '../ui/hooks.ts';
import type { MatchSearch } from '../url/search.ts';
import { control, isAdvancing, type Playback, type PlaybackAction } from './playback.ts';

const FOLLOW_PACE_MS = 450;
const REPLAY_PACE_MS = 800;
// The delay before the shown ply is written to the URL. Safari throws if a page rewrites its URL as fast as a slider moves.
const URL_DELAY_MS = 120;

const KEYS: Record<string, PlaybackAction> = {
  ArrowLeft: { type: 'step', by: -1 },
  ArrowRight: { type: 'step', by: 1 },
  Home: { type: 'seek', ply: 0 },
  End: { type: 'seek', ply: CELLS },
  ' ': { type: 'toggle' },
};

/** Matches that this tab started and has not shown yet. Their replay begins at the first move, even if they have ended. */
export const unwatched = new Set<string>();

export interface PlaybackHandle extends Playback {
  lastPly: number;
  /** The last ply that the page may reveal. While the replay catches up, later moves and the result stay hidden. */
  revealedPly: number;
  advancing: boolean;
  dispatch: Dispatch<PlaybackAction>;
}

/** The props of a component that shows a match at the replay's position. */
export interface ReplayProps {
  match: LiveMatch;
  playback: PlaybackHandle;
}

/** The position that is shown. A timer and the keyboard change it, and the URL stores it. */
export function usePlayback(match: MatchSummary): PlaybackHandle {
  const lastPly = match.moves.length;
  const linkedPly = useSearch({ from: '/matches/$id' }).ply;
  const [playback, dispatch] = useReducer(
    (state: Playback, action: PlaybackAction) => control(state, action, lastPly),
    openingPlayback(match, linkedPly),
  );
  const { ply, mode } = playback;
  const advancing = isAdvancing(playback, lastPly);

  useEffect(() => void unwatched.delete(match.id), [match.id]);
  usePace(playback, advancing, dispatch);
  usePlyInUrl(linkedPly, mode === 'following' ? undefined : ply);
  useKeys(dispatch);

  return { ...playback, lastPly, revealedPly: mode === 'following' ? ply : lastPly, advancing, dispatch };
}

function openingPlayback(match: MatchSummary, linkedPly: number | undefined): Playback {
  if (linkedPly !== undefined && linkedPly < match.moves.length) return { ply: linkedPly, mode: 'paused' };
  return { ply: (unwatched.has(match.id) ? match.opening : match.moves).length, mode: 'following' };
}

/** Keeps a minimum pause between two moves. A move that arrives later than that is shown at once. */
function usePace({ ply, mode }: Playback, advancing: boolean, dispatch: Dispatch<PlaybackAction>): void {
  const shown = useRef({ ply, at: performance.now() });
  useEffect(() => {
    if (shown.current.ply !== ply) shown.current = { ply, at: performance.now() };
    if (!advancing) return undefined;
    const dueAt = shown.current.at + (mode === 'following' ? FOLLOW_PACE_MS : REPLAY_PACE_MS);
    const timer = setTimeout(() => dispatch({ type: 'tick' }), dueAt - performance.now());
    return () => clearTimeout(timer);
  }, [ply, mode, advancing, dispatch]);
}

function usePlyInUrl(linkedPly: number | undefined, ply: number | undefined): void {
  const navigate = useNavigate({ from: '/matches/$id' });
  useEffect(() => {
    if (ply === linkedPly) return undefined;
    const search = (current: MatchSearch): MatchSearch => ({ ...current, ply });
    const timer = setTimeout(
      () => void navigate({ search, replace: true, resetScroll: false }),
      URL_DELAY_MS,
    );
    return () => clearTimeout(timer);
  }, [navigate, linkedPly, ply]);
}

function useKeys(dispatch: Dispatch<PlaybackAction>): void {
  useKeyDown((event) => {
    const action = KEYS[event.key];
    if (!action || event.defaultPrevented) return;
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // Leave the key to the focused control if that control uses it.
    const owners = event.key === ' ' ? 'button, summary, pre' : 'input, pre';
    if (event.target instanceof Element && event.target.closest(owners)) return;
    event.preventDefault();
    dispatch(action);
  });
}
