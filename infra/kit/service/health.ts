import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { MetricFamily } from '#contracts';
import { exposition } from '../telemetry/metrics.ts';

/** Any other name is a web page's, which has had it resolved to this host. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/** Says what keeps a process from doing its job, or null. */
export type HealthCheck = () => Promise<string | null>;

/** Serves one process's own `/healthz` (alive), `/readyz` (able to work) and `/metrics`, for this host. */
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
