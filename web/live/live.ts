/** Ties the connection to the browser, the query cache and React. */
import { useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import type { MatchSummary } from '#contracts';
import { queryClient } from '../client/query-client.ts';
import { Connection, type ConnectionStatus } from './connection.ts';
import { readEventStream } from './event-stream.ts';
import { hear, type LiveMatch, liveMatchOf, NOTHING_HEARD } from './live-match.ts';

const LIST_REFRESH_DELAY_MS = 500;
let refreshesOwed = 0;

/** Lists come from history, which trails the stream: refresh after a pause, at a bounded rate. */
function refreshListsSoon(): void {
  if (refreshesOwed === 0) setTimeout(refreshLists, LIST_REFRESH_DELAY_MS);
  refreshesOwed = Math.min(refreshesOwed + 1, 2);
}

function refreshLists(): void {
  void queryClient.invalidateQueries({ queryKey: ['matches'] }, { cancelRefetch: false });
  refreshesOwed -= 1;
  if (refreshesOwed > 0) setTimeout(refreshLists, LIST_REFRESH_DELAY_MS);
}

const connection = new Connection({
  read: readEventStream,
  onMatchesChanged: refreshListsSoon,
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
