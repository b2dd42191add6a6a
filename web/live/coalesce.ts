/** Like `throttled`, for an async action. Runs never overlap, and a run always starts after the last call. */
export function coalesced(action: () => Promise<void>, pauseMs: number): () => void {
  let isPending = false;
  let isBusy = false;
  const run = async (): Promise<void> => {
    isPending = false;
    try {
      await action();
    } finally {
      isBusy = isPending;
      if (isPending) setTimeout(run, pauseMs);
    }
  };
  return () => {
    if (!isBusy) setTimeout(run, pauseMs);
    isPending = true;
    isBusy = true;
  };
}
