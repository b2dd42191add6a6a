import { aborted, trackRequests } from '#kit';
import type { Server } from './gateway.ts';

/** How long a stopping gateway waits for the requests in progress. */
const FINISH_WITHIN_MS = 4000;
const SWEEP_EVERY_MS = 10;

/**
 * Closes the server when the signal aborts, as soon as its requests are answered. By default, Fastify would also wait
 * for connections that carry no request, such as those that a browser opens in advance.
 */
export async function closeOnAbort(server: Server, signal: AbortSignal): Promise<void> {
  const untilAnswered = trackRequests(server, signal);
  await aborted(signal);
  const closed = server.close();
  await untilAnswered(FINISH_WITHIN_MS);
  // Fastify stops listening only a few ticks later, so keep closing any connection that arrives meanwhile.
  const sweep = setInterval(() => server.server.closeAllConnections(), SWEEP_EVERY_MS);
  await closed.finally(() => clearInterval(sweep));
}
