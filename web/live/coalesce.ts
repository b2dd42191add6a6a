/** Like `throttled`, for an action that takes time: runs never overlap, and one always begins after the last call. */
export function coalesced(action: () => Promise<void>, pauseMs: number): () => void {
  let isOwed = false;
  let isBusy = false;
  const run = async (): Promise<void> => {
    isOwed = false;
    try {
      await action();
    } finally {
      isBusy = isOwed;
      if (isOwed) setTimeout(run, pauseMs);
    }
  };
  return () => {
    if (!isBusy) setTimeout(run, pauseMs);
    isOwed = true;
    isBusy = true;
  };
}
