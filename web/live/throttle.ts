/** Runs the action at most once every `pauseMs`. The last run comes at least `pauseMs` after the last call. */
export function throttled(action: () => void, pauseMs: number): () => void {
  let pendingRuns = 0;
  const run = (): void => {
    action();
    pendingRuns -= 1;
    if (pendingRuns > 0) setTimeout(run, pauseMs);
  };
  return () => {
    if (pendingRuns === 0) setTimeout(run, pauseMs);
    pendingRuns = Math.min(pendingRuns + 1, 2);
  };
}
