/** A gateway and playgrounds in this process, on real NATS, for a whole test file. */
import { join } from 'node:path';
import { execaNode } from 'execa';
import { onTestFinished, vi } from 'vitest';
import type { ClientOptions } from 'ws';
import type { KeyCreated } from '#contracts';
import { connectBus } from '#harness/bus';
import { startNats } from '#harness/servers';
import { findBackend, packageRoot, type RunningService, signProxyHeader, startService } from '#kit';
import { pickPort } from '../../../infra/stack/ports.ts';
import { gateway } from '../../gateway/app.ts';
import { playgroundWithin } from '../app.ts';
import { LIMITS, type Limits } from '../config.ts';
import { Client, type Json, WAITING } from './client.ts';

export const TOKEN = 'the-operators-long-secret';
const QUICK: Limits = { ...LIMITS, sweepEveryMs: 50, recheckKeyEveryMs: 200 };

/** The gateway, or one replica with a pass. Its sockets close when the test ends. */
export class Door {
  readonly url: string;
  readonly #headers: Record<string, string>;

  constructor(url: string, headers: Record<string, string> = {}) {
    this.url = url;
    this.#headers = headers;
  }

  async open(path: string, options: ClientOptions = {}): Promise<Client> {
    const client = await Client.open(this.url + path, { headers: this.#headers, ...options });
    onTestFinished(() => client.socket.terminate());
    return client;
  }

  async join(
    name: string,
    {
      token = TOKEN,
      room,
      ownerId = name,
      ...options
    }: ClientOptions & Partial<Record<'token' | 'room' | 'ownerId', string>> = {},
  ): Promise<Client> {
    const bot = await this.open('/bot', options);
    bot.id = (await bot.ask({ type: 'auth', token, agent: { name, ownerId } }, 'connected')).agent.id;
    if (room) await bot.ask({ type: 'go', room }, 'room');
    return bot;
  }

  /** The error of a login that must fail, once its socket has been closed. */
  async refusal(name: string, token = TOKEN, ownerId = name): Promise<Json> {
    const bot = await this.open('/bot');
    const error = await bot.ask({ type: 'auth', token, agent: { name, ownerId } }, 'error');
    return { ...error, closedWith: await bot.closed };
  }

  async spectate(command: object = { type: 'watchAll' }): Promise<Client> {
    const spectator = await this.open('/spectate');
    await spectator.order(command);
    return spectator;
  }

  /** Sends "METHOD /path". Gives the answer's fields, and its status as `http`. */
  async call(route: string, token?: string, body?: unknown): Promise<Json> {
    const [method, path] = route.split(' ');
    const response = await fetch(this.url + path, {
      method,
      headers: {
        ...this.#headers,
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const answer: Json = await response.json();
    return Array.isArray(answer) ? answer : { ...answer, http: response.status };
  }
}

export interface Replica extends RunningService {
  door: Door;
}

export type Harness = Awaited<ReturnType<typeof startHarness>>;

/** It starts no playground. */
export async function startHarness(gatewayEnv: NodeJS.ProcessEnv = {}) {
  const [nats, port] = await Promise.all([startNats(), pickPort()]);
  const bus = await connectBus(nats.serviceUrl);
  const shared = { NATS_URL: nats.serviceUrl, AGORA_LOG_LEVEL: 'silent' };
  const door = new Door(`http://127.0.0.1:${port}`);
  const isReady = async (service: RunningService) => (await service.check().catch(String)) === null;
  const front = await startService(gateway, {
    ...shared,
    AGORA_PORT: String(port),
    AGORA_TOKEN: TOKEN,
    ...gatewayEnv,
  });
  await vi.waitUntil(() => isReady(front), WAITING);
  const replicas = new Set<Replica>();
  const taken = new Set<string>();

  /** The door of the replica that was started last. */
  async function findNewDoor(): Promise<Door> {
    const address = await vi.waitUntil(async () => {
      const found = await findBackend(bus, 'playground');
      return found.ok && !taken.has(found.value) && found.value;
    }, WAITING);
    taken.add(address);
    return new Door(address, signProxyHeader(bus, { address: '127.0.0.1', origin: door.url }));
  }

  async function addReplica(limits: Partial<Limits> = {}, env: NodeJS.ProcessEnv = {}): Promise<Replica> {
    const running = await startService(playgroundWithin({ ...QUICK, ...limits }), { ...shared, ...env });
    await vi.waitUntil(() => isReady(running), WAITING);
    const replica: Replica = {
      door: await findNewDoor(),
      check: running.check,
      stop: async () =>
        void (replicas.delete(replica) && taken.delete(replica.door.url) && (await running.stop())),
    };
    replicas.add(replica);
    return replica;
  }

  return {
    nats,
    bus,
    door,
    addReplica,
    async replicaForTest(...args: Parameters<typeof addReplica>): Promise<Replica> {
      const replica = await addReplica(...args);
      onTestFinished(() => replica.stop());
      return replica;
    },
    /** The built service, as a process of its own. */
    async replicaToKill(): Promise<{ door: Door; kill(): Promise<void> }> {
      const options = { env: shared, extendEnv: false, nodeOptions: [], reject: false };
      const child = execaNode(join(packageRoot, 'dist/infra/cli/main.js'), ['serve', 'playground'], options);
      const kill = async (): Promise<void> => void (child.kill('SIGKILL') && (await child));
      onTestFinished(kill);
      return { door: await findNewDoor(), kill };
    },
    async untilReady(): Promise<void> {
      for (const service of [front, ...replicas]) await vi.waitUntil(() => isReady(service), WAITING);
      await vi.waitUntil(() => bus.connected, WAITING);
    },
    mintKey: (terms: object = {}): Promise<KeyCreated> => door.call('POST /api/keys', TOKEN, terms),
    revoke: ({ id }: KeyCreated): Promise<unknown> => door.call(`DELETE /api/keys/${id}`, TOKEN),
    async stop(): Promise<void> {
      for (const service of [...replicas, front]) await service.stop();
      await bus.close();
      await nats.stop();
    },
  };
}
