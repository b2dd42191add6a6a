/** Connects the event stream to the browser's visibility, the query cache and React. */
import { useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import type { MatchSummary, TournamentView } from '#contracts';
import { queryClient } from '../client/query-client.ts';
import { Connection, type ConnectionStatus } from './connection.ts';
import { readEventStream } from './event-stream.ts';
import { applyEvent, INITIAL_STREAM_STATE, type LiveMatch, liveMatchOf } from './live-match.ts';
import { throttled } from './throttle.ts';

// The delay before lists are refetched after a live event, since the history service that serves them lags the stream.
const LIST_REFRESH_DELAY_MS = 500;
const TOURNAMENT_REFRESH_DELAY_MS = 4000;

function refresh(...lists: string[]): void {
  for (const list of lists)
    void queryClient.invalidateQueries({ queryKey: [list] }, { cancelRefetch: false });
}

export const connection = new Connection({
  read: readEventStream,
  onMatchesChanged: throttled(() => refresh('matches'), LIST_REFRESH_DELAY_MS),
  onTournamentMatch: throttled(() => refresh('matches', 'tournaments'), TOURNAMENT_REFRESH_DELAY_MS),
  onGap: () => void queryClient.invalidateQueries(),
});

/** Keeps the event stream open only while the tab is visible, because browsers allow just six connections to an origin. */
export function startLiveUpdates(): void {
  const followVisibility = (): void => (document.hidden ? connection.sleep() : connection.wake());
  document.addEventListener('visibilitychange', followVisibility);
  window.addEventListener('online', followVisibility);
  followVisibility();
}

export function useConnectionStatus(): ConnectionStatus {
  return useSyncExternalStore(connection.watchStatus, connection.status);
}

/** Keeps a match up to date. Give the calling component the match's id as its React `key`. */
export function useLiveMatch(summary: MatchSummary): LiveMatch {
  const [streamed, setStreamed] = useState(INITIAL_STREAM_STATE);
  useEffect(
    () => connection.follow(summary.id, (event) => setStreamed((past) => applyEvent(past, event))),
    [summary.id],
  );
  return useMemo(() => liveMatchOf(summary, streamed), [summary, streamed]);
}

/** Keeps a tournament up to date. Give the calling component the tournament's id as its React `key`. */
export function useLiveTournament(fetched: TournamentView): TournamentView {
  const [streamed, setStreamed] = useState<TournamentView | null>(null);
  useEffect(() => connection.followTournament(fetched.id, setStreamed), [fetched.id]);
  return streamed ?? fetched;
}
