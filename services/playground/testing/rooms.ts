/** A gateway and playgrounds in this process, on real NATS. */
import { randomUUID } from 'node:crypto';
import getPort from 'get-port';
import { onTestFinished, vi } from 'vitest';
import { type ClientOptions, WebSocket } from 'ws';
import { type Bus, findBackend, passHeaders, type RunningService, startService } from '#kit';
import { connectBus } from '#testing/bus';
import { startNats, type TestNats } from '#testing/servers';
import { gateway } from '../../gateway/app.ts';
import { playgroundWithin } from '../app.ts';
import { LIMITS, type Limits } from '../config.ts';

// biome-ignore lint/suspicious/noExplicitAny: each test asserts the shape that it expects
type Json = any;

export const TOKEN = 'the-secret-of-the-operator';
const SOON = { timeout: 30_000, interval: 2 };

export class Client {
  readonly events: Json[] = [];
  readonly socket: WebSocket;
  readonly closed: Promise<number>;
  readonly #taken = new Set<unknown>();
  id = '';

  constructor(url: string, options: ClientOptions) {
    this.socket = new WebSocket(url, options);
    this.socket.on('message', (data) => this.events.push(JSON.parse(String(data))));
    this.closed = new Promise((resolve) => this.socket.on('close', resolve));
    onTestFinished(() => this.socket.terminate());
  }

  send(command: object): void {
    this.socket.send(JSON.stringify(command));
  }

  /** The first event of one of these types that no earlier call has given. */
  async next(...types: string[]): Promise<Json> {
    const isWanted = (each: Json): boolean => types.includes(each.type) && !this.#taken.has(each);
    const event = await vi.waitUntil(() => this.events.find(isWanted), SOON);
    this.#taken.add(event);
    return event;
  }

  ask(command: object, type: string): Promise<Json> {
    this.send(command);
    return this.next(type, 'error');
  }

  heard(): string[] {
    return this.events.filter(({ type }) => type === 'message').map(({ message }) => message.content);
  }
}

export interface Way {
  /** A replica's own address, instead of the gateway's. */
  at?: string;
  token?: string;
  ownerId?: string;
  options?: ClientOptions;
}

export class Rooms {
  readonly nats: TestNats;
  readonly bus: Bus;
  readonly url: string;
  readonly #running = new Set<RunningService>();
  readonly #addresses = new Set<string>();

  private constructor(nats: TestNats, bus: Bus, url: string) {
    this.nats = nats;
    this.bus = bus;
    this.url = url;
  }

  static async start(): Promise<Rooms> {
    const [nats, port] = await Promise.all([startNats(), getPort({ host: '127.0.0.1' })]);
    const rooms = new Rooms(nats, await connectBus(nats.serviceUrl), `http://127.0.0.1:${port}`);
    const env = {
      ...rooms.env,
      AGORA_PORT: String(port),
      AGORA_TOKEN: TOKEN,
      AGORA_OPEN_REGISTRATION: 'true',
    };
    rooms.#running.add(await startService(gateway, env));
    return rooms;
  }

  get env(): NodeJS.ProcessEnv {
    return { AGORA_LOG_LEVEL: 'silent', NATS_URL: this.nats.serviceUrl };
  }

  async addReplica(limits: Partial<Limits> = {}): Promise<{ at: string; stop(): Promise<void> }> {
    const running = await startService(playgroundWithin({ ...LIMITS, ...limits }), this.env);
    this.#running.add(running);
    await this.ready();
    const stop = async (): Promise<void> => void (this.#running.delete(running) && (await running.stop()));
    return { at: await this.newAddress(), stop };
  }

  async ready(): Promise<void> {
    await vi.waitUntil(() => this.bus.connected, SOON);
    for (const each of this.#running) await vi.waitUntil(async () => (await each.check()) === null, SOON);
  }

  /** The address of the replica that was started last. */
  async newAddress(): Promise<string> {
    const address = await vi.waitUntil(async () => {
      const found = await findBackend(this.bus, 'playground');
      return found.ok && !this.#addresses.has(found.value) && found.value;
    }, SOON);
    this.#addresses.add(address);
    return address;
  }

  async open(path: string, { at, options }: Way = {}): Promise<Client> {
    const headers = { ...this.#pass(at), ...options?.headers };
    const client = new Client((at ?? this.url) + path, { ...options, headers });
    await new Promise((resolve, reject) => client.socket.on('open', resolve).on('error', reject));
    return client;
  }

  async logIn(name: string, way: Way = {}): Promise<{ bot: Client; answer: Json }> {
    const bot = await this.open('/bot', way);
    const agent = { name, ownerId: way.ownerId ?? randomUUID() };
    return { bot, answer: await bot.ask({ type: 'auth', token: way.token ?? TOKEN, agent }, 'connected') };
  }

  async join(name: string, way: Way & { room?: string } = {}): Promise<Client> {
    const { bot, answer } = await this.logIn(name, way);
    if (answer.type === 'error') throw new Error(answer.message);
    bot.id = answer.agent.id;
    if (way.room) await bot.ask({ type: 'go', room: way.room }, 'room');
    return bot;
  }

  /** Resolves once the command is in force, which the error for a later one shows. */
  async spectate(command: object, way: Way = {}): Promise<Client> {
    const spectator = await this.open('/spectate', way);
    spectator.send(command);
    await spectator.ask({}, 'error');
    return spectator;
  }

  /** Sends "METHOD /path". Gives the body, with the status as `http`. */
  async call(route: string, body?: unknown, { at, token = TOKEN }: Way = {}): Promise<Json> {
    const [method, path] = route.split(' ');
    const headers = {
      authorization: `Bearer ${token}`,
      ...this.#pass(at),
      ...(body ? { 'content-type': 'application/json' } : {}),
    };
    const response = await fetch((at ?? this.url) + path, { method, headers, body: JSON.stringify(body) });
    const json: Json = await response.json();
    return Array.isArray(json) ? json : { ...json, http: response.status };
  }

  async key(terms: object = {}): Promise<{ id: string; token: string }> {
    const { id, key } = await this.call('POST /api/keys', terms);
    return { id, token: key };
  }

  async stop(): Promise<void> {
    for (const service of [...this.#running].reverse()) await service.stop();
    await this.bus.close();
    await this.nats.stop();
  }

  #pass(at: string | undefined): Record<string, string> {
    return at ? passHeaders(this.bus, { address: '127.0.0.1', origin: this.url }) : {};
  }
}
