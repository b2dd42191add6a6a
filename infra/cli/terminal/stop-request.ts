import { FORCE_SIGNAL, SAME_SIGNAL_MS } from '../../stack/signals.ts';

/** Returns an AbortSignal for the first Ctrl-C or other stop signal. Repeats do nothing, as npm sends each twice. */
export function stopRequest({ outlivesParent = false } = {}): AbortSignal {
  const request = new AbortController();
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', FORCE_SIGNAL]) process.on(event, () => request.abort());
  // If the parent started this process with an IPC channel, stop when the parent dies.
  if (!outlivesParent) process.on('disconnect', () => request.abort());
  process.channel?.unref();
  return request.signal;
}

/** Returns an AbortSignal for a forced stop: a second Ctrl-C, or the first of any of `signals`. */
export function hurryRequest(...signals: NodeJS.Signals[]): AbortSignal {
  const request = new AbortController();
  let firstAt: number | undefined;
  process.on('SIGINT', () => {
    firstAt ??= performance.now();
    if (performance.now() - firstAt > SAME_SIGNAL_MS) request.abort();
  });
  for (const signal of signals) process.on(signal, () => request.abort());
  return request.signal;
}
