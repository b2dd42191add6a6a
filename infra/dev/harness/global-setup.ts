/**
 * Vitest's global set-up. It starts the shared Postgres and MongoDB only when a test asks, so pure tests never wait.
 */
import { once } from 'node:events';
import { chmod, mkdtemp, readdir, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { clearLeftovers, down } from '../../stack/down.ts';
import { messageOf } from '../../stack/errors.ts';
import { LOOPBACK, pickPort } from '../../stack/ports.ts';
import type { TestServer } from './local-server.ts';

type SharedServer = Pick<TestServer, 'url' | 'stop'>;

export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const folder = await mkdtemp(join(tmpdir(), 'agora-test-'));
  // Some tests run programs from here as another user.
  await chmod(folder, 0o711);

  const shared = new Map<string, Promise<SharedServer>>();
  const broker = createServer((request, response) => {
    const name = request.url === '/mongodb' ? 'mongodb' : 'postgres';
    const server = shared.get(name) ?? startShared(name, join(folder, `shared-${name}`));
    shared.set(name, server);
    server.then(
      ({ url }) => response.end(url),
      (error) => response.writeHead(500).end(messageOf(error)),
    );
  });
  const port = await pickPort();
  await once(broker.listen(port, LOOPBACK), 'listening');
  project.provide('run', { folder, serverBroker: `http://${LOOPBACK}:${port}` });

  return async () => {
    broker.close().closeAllConnections();
    await Promise.allSettled([...shared.values()].map(async (server) => (await server).stop()));
    await Promise.all((await readdir(folder)).map((name) => endProcessesOf(join(folder, name))));
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  };
}

async function startShared(name: 'postgres' | 'mongodb', home: string): Promise<SharedServer> {
  const { dockerAnswers, startMongoContainer, startPostgresContainer } = await import('./containers.ts');
  if (await dockerAnswers()) return name === 'postgres' ? startPostgresContainer() : startMongoContainer();
  const { startLocalServer } = await import('./local-server.ts');
  const { postgres } = await import('../../stack/servers/postgres.ts');
  const { mongodb } = await import('../../stack/servers/mongodb.ts');
  return startLocalServer({ postgres, mongodb }[name], home);
}

/** Stops the processes that a failed test left running in this folder. */
async function endProcessesOf(home: string): Promise<void> {
  await down(home, { force: true });
  await clearLeftovers(home);
}
