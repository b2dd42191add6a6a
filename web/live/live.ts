/** Ties the connection to the browser, the query cache and React. */
import { useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import type { MatchSummary, TournamentView } from '#contracts';
import { queryClient } from '../client/query-client.ts';
import { Connection, type ConnectionStatus } from './connection.ts';
import { readEventStream } from './event-stream.ts';
import { hear, type LiveMatch, liveMatchOf, NOTHING_HEARD } from './live-match.ts';
import { throttled } from './throttle.ts';

// Lists come from history, which trails the stream, so they are refreshed after a pause.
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

/** Browsers allow six connections to an origin, so only a visible tab holds one. */
export function goLive(): void {
  const followVisibility = (): void => (document.hidden ? connection.sleep() : connection.wake());
  document.addEventListener('visibilitychange', followVisibility);
  window.addEventListener('online', followVisibility);
  followVisibility();
}

export function useConnectionStatus(): ConnectionStatus {
  return useSyncExternalStore(connection.watchStatus, connection.status);
}

/** Keeps a match up to date. Key the calling component by the match's id. */
export function useLiveMatch(summary: MatchSummary): LiveMatch {
  const [heard, setHeard] = useState(NOTHING_HEARD);
  useEffect(
    () => connection.follow(summary.id, (event) => setHeard((past) => hear(past, event))),
    [summary.id],
  );
  return useMemo(() => liveMatchOf(summary, heard), [summary, heard]);
}

/** Keeps a tournament up to date. Key the calling component by the tournament's id. */
export function useLiveTournament(fetched: TournamentView): TournamentView {
  const [heard, setHeard] = useState<TournamentView | null>(null);
  useEffect(() => connection.followTournament(fetched.id, setHeard), [fetched.id]);
  return heard ?? fetched;
}
