/** Repeats change nothing: npm passes on a Ctrl-C that we have already had, and stopping is bounded anyway. */
export function stopRequest(): AbortSignal {
  const request = new AbortController();
  // A program that starts us with an IPC channel takes us along when it dies.
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => request.abort());
  process.channel?.unref();
  return request.signal;
}
