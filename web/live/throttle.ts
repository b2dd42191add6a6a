/** Runs an action a pause after being asked, and once more if asked again meanwhile: never faster, never too early. */
export function throttled(action: () => void, pauseMs: number): () => void {
  let owed = 0;
  const run = (): void => {
    action();
    owed -= 1;
    if (owed > 0) setTimeout(run, pauseMs);
  };
  return () => {
    if (owed === 0) setTimeout(run, pauseMs);
    owed = Math.min(owed + 1, 2);
  };
}
