import { useNavigate, useSearch } from '@tanstack/react-router';
import { type Dispatch, useEffect, useReducer, useRef } from 'react';
import { CELLS, type MatchSummary } from '#contracts';
import type { MatchSearch } from '../search.ts';
import { useKeyDown } from '../ui/hooks.ts';
import { control, isAdvancing, type Playback, type PlaybackAction } from './playback.ts';
import { unwatched } from './use-launch.ts';

const FOLLOW_PACE_MS = 450;
const REPLAY_PACE_MS = 800;
// Safari throws when a page rewrites its URL as fast as a scrubber moves.
const URL_DELAY_MS = 120;

const KEYS: Record<string, PlaybackAction> = {
  ArrowLeft: { type: 'step', by: -1 },
  ArrowRight: { type: 'step', by: 1 },
  Home: { type: 'seek', ply: 0 },
  End: { type: 'seek', ply: CELLS },
  ' ': { type: 'toggle' },
};

export interface PlaybackHandle extends Playback {
  lastPly: number;
  /** How far the page may tell: while it catches up, nothing gives away the moves to come. */
  revealedPly: number;
  advancing: boolean;
  dispatch: Dispatch<PlaybackAction>;
}

/** The position on show, driven by a timer and the keyboard, and kept in the URL. */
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

/** Keeps discs a beat apart. One that arrives after a long think falls at once. */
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
    const timer = setTimeout(
      () =>
        void navigate({
          search: (search: MatchSearch) => ({ ...search, ply }),
          replace: true,
          resetScroll: false,
        }),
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
    // A focused control keeps the keys that it has a use for.
    const owners = event.key === ' ' ? 'button, summary, pre' : 'input, pre';
    if (event.target instanceof Element && event.target.closest(owners)) return;
    event.preventDefault();
    dispatch(action);
  });
}
