import { aborted, childController, pause } from '#kit';
import type { Server } from './gateway.ts';

/** How long a stopping gateway waits for the requests under way. */
const FINISH_WITHIN_MS = 4000;
const SWEEP_EVERY_MS = 10;

/**
 * Closes the server when the signal aborts, as soon as its requests are answered. Left alone it would also wait
 * for connections that carry no request, such as those that a browser opens ahead of need.
 */
export async function closeOnAbort(server: Server, signal: AbortSignal): Promise<void> {
  const answered = childController();
  let underWay = 0;
  server.server.on('request', (_request, response) => {
    underWay++;
    response.once('close', () => --underWay === 0 && signal.aborted && answered.abort());
  });
  await aborted(signal);
  const closed = server.close();
  if (underWay > 0) await pause(FINISH_WITHIN_MS, answered.signal);
  // Fastify stops listening a few ticks later, so a connection may still slip in.
  const sweep = setInterval(() => server.server.closeAllConnections(), SWEEP_EVERY_MS);
  await closed.finally(() => clearInterval(sweep));
}
