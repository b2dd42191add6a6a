import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { MetricFamily } from '#contracts';
import { exposition } from '../telemetry/metrics.ts';

/** The Host headers that may read `/metrics`. This stops a web page from reading them through DNS rebinding. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/** Returns the reason why the process cannot do its job, or null if it can. */
export type HealthCheck = () => Promise<string | null>;

/** Serves this process's `/healthz` (alive), `/readyz` (able to work) and `/metrics` on loopback. */
export async function serveHealth(
  port: number,
  check: HealthCheck,
  metrics: () => Promise<MetricFamily[]>,
): Promise<Server> {
  const server = createServer(async ({ url, headers }, response) => {
    if (url === '/metrics' && LOOPBACK_HOST.test(headers.host ?? '')) {
      return metrics()
        .then(exposition)
        .then(
          ({ type, text }) =>
            response.writeHead(200, { 'content-type': type, connection: 'close' }).end(text),
          () => response.writeHead(500).end(),
        );
    }
    if (url !== '/healthz' && url !== '/readyz') return response.writeHead(404).end();
    const problem = url === '/readyz' ? await check() : null;
    return response.writeHead(problem ? 503 : 200, { connection: 'close' }).end(problem ?? 'ok');
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}
