import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { Bus, createLogger } from '#kit';
import { serverFolder } from '../../stack/home.ts';
import { startNats, type TestNats } from './servers.ts';
import type { Stack } from './stack.ts';

/** A connection with the services' login, once the streams exist. */
export async function connectBus(url: string): Promise<Bus> {
  const bus = new Bus([url], 'test', createLogger('test', 'silent'));
  await bus.nextLink(AbortSignal.timeout(30_000));
  return bus;
}

/** Connects to the NATS of a running `agora up`. */
export async function connectToStack(stack: Stack): Promise<Bus> {
  const { passwords } = JSON.parse(
    readFileSync(join(serverFolder(stack.home, 'nats'), 'access.json'), 'utf8'),
  );
  const { host } = new URL((await stack.status()).nats_url ?? '');
  return connectBus(`nats://agora:${passwords.agora}@${host}`);
}

export interface FileNats extends TestNats {
  bus: Bus;
}

/** A NATS for the tests of one file, and a connection to it. It is filled in before the file's own hooks run. */
export function setUpNats(): FileNats {
  const nats: Partial<FileNats> = {};
  beforeAll(async () => {
    const server = await startNats();
    Object.assign(nats, server);
    nats.bus = await connectBus(server.serviceUrl);
  });
  afterAll(async () => {
    await nats.bus?.close();
    await nats.stop?.();
  });
  return nats as FileNats;
}
