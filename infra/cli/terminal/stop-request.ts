/** A Ctrl-C that follows another this closely is npm's copy of it. */
export const SAME_SIGNAL_MS = 500;

/** What `agora down --force` sends, as does Ctrl-\ in a terminal. */
export const FORCE_SIGNAL = 'SIGQUIT';

/** Repeats change nothing: npm passes on a Ctrl-C that we have already had, and stopping is bounded anyway. */
export function stopRequest({ outlivesParent = false } = {}): AbortSignal {
  const request = new AbortController();
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', FORCE_SIGNAL]) process.on(event, () => request.abort());
  // A program that starts us with an IPC channel takes us along when it dies.
  if (!outlivesParent) process.on('disconnect', () => request.abort());
  process.channel?.unref();
  return request.signal;
}

/** A second Ctrl-C, which comes later than npm's copy of the first. */
export function hurryRequest(): AbortSignal {
  const request = new AbortController();
  let firstAt: number | undefined;
  process.on('SIGINT', () => {
    firstAt ??= performance.now();
    if (performance.now() - firstAt > SAME_SIGNAL_MS) request.abort();
  });
  return request.signal;
}

/** A second Ctrl-C, or `agora down --force`. */
export function forceRequest(): AbortSignal {
  const request = new AbortController();
  hurryRequest().addEventListener('abort', () => request.abort());
  process.on(FORCE_SIGNAL, () => request.abort());
  return request.signal;
}
