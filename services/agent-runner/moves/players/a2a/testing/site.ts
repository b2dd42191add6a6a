/** A web server on loopback that answers by path, until the test ends. */
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

interface Visit {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  json?: unknown;
}

export interface Site {
  url: string;
  port: number;
  routes: Record<string, (visit: Visit) => Answer | Promise<Answer>>;
  visits: Visit[];
  stop(): void;
}

export async function startSite(): Promise<Site> {
  const routes: Site['routes'] = {};
  const visits: Visit[] = [];
  const server = createServer(async (request, response) => {
    const visit = { path: request.url ?? '', headers: request.headers, body: await text(request) };
    visits.push(visit);
    const answer: Answer = (await routes[visit.path]?.(visit)) ?? { status: 404 };
    response.writeHead(answer.status ?? 200, { 'content-type': 'application/json', ...answer.headers });
    response.end(JSON.stringify(answer.json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = (): void => void server.close().closeAllConnections();
  onTestFinished(stop);
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, routes, visits, stop };
}
