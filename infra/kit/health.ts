import { once } from 'node:events';
import { createServer, type Server } from 'node:http';

/** Says what keeps a process from doing its job, or null. */
export type HealthCheck = () => Promise<string | null>;

/** Serves one process's own `/healthz` (alive) and `/readyz` (able to work), for a supervisor on this host. */
export async function serveHealth(port: number, check: HealthCheck): Promise<Server> {
  const server = createServer(async ({ url }, response) => {
    if (url !== '/healthz' && url !== '/readyz') return response.writeHead(404).end();
    const problem = url === '/readyz' ? await check() : null;
    return response.writeHead(problem ? 503 : 200, { connection: 'close' }).end(problem ?? 'ok');
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}
