/** The A2A gateway and the services around it, in this process, on real NATS and Postgres, for a whole test file. */
import { randomUUID } from 'node:crypto';
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
} from '@a2a-js/sdk/client';
import * as old from 'a2a-sdk-03/client';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { vi } from 'vitest';
import type { KeyCreated } from '#contracts';
import { Arena } from '#harness/arena';
import { connectBus } from '#harness/bus';
import { scratchFolder } from '#harness/run';
import { createDatabase, startNats } from '#harness/servers';
import {
  type Bus,
  findBackend,
  type RunningService,
  type Service,
  type ServiceConfig,
  signProxyHeader,
  startService,
} from '#kit';
import { pickPort } from '../../../infra/stack/ports.ts';
import { agentRunner } from '../../agent-runner/app.ts';
import { gameEngine } from '../../game-engine/app.ts';
import { gateway } from '../../gateway/app.ts';
import { playground } from '../../playground/app.ts';
import { a2aGateway } from '../app.ts';

// biome-ignore lint/suspicious/noExplicitAny: each test asserts the shape that it expects
export type Json = any;
type Headers = Record<string, string>;

export const TOKEN = 'the-operators-long-secret';
const WAITING = { timeout: 60_000, interval: 10 };

/** A minimal JSON-RPC client for one address and one set of headers. */
export class RpcClient {
  readonly url: string;
  readonly headers: Headers;

  constructor(url: string, headers: Headers) {
    this.url = url;
    this.headers = headers;
  }

  with(headers: Headers): RpcClient {
    return new RpcClient(this.url, { ...this.headers, ...headers });
  }

  as(token: string): RpcClient {
    return this.with({ authorization: `Bearer ${token}` });
  }

  /** The same client for A2A 0.3, which an empty version header selects. */
  get old(): RpcClient {
    return this.with({ 'a2a-version': '' });
  }

  get(path: string): Promise<Response> {
    return fetch(this.url + path, { headers: this.headers });
  }

  post(
    body: unknown,
    { path = '/a2a', signal }: { path?: string; signal?: AbortSignal } = {},
  ): Promise<Response> {
    const headers = { 'content-type': 'application/json', ...this.headers };
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    return fetch(this.url + path, { method: 'POST', headers, body: text, signal });
  }

  /** Calls a method and returns the whole JSON-RPC response. */
  async call(method: string, params: unknown): Promise<Json> {
    return (await this.post(requestOf(method, params))).json();
  }

  async result(method: string, params: unknown): Promise<Json> {
    const { result, error } = await this.call(method, params);
    if (error) throw new Error(`${method} answered ${error.code}: ${error.message}`);
    return result;
  }

  /** Sends a blocking A2A 1.0 message, and returns its task. */
  async send(content: string | object, fields: object = {}, configuration?: object): Promise<Json> {
    return (await this.result('SendMessage', { message: messageOf(content, fields), configuration })).task;
  }

  /** Resolves once the stream's headers have come. */
  async stream(method: string, params: unknown, signal?: AbortSignal): Promise<AsyncGenerator<Json>> {
    return framesOf(await this.post(requestOf(method, params), { signal }));
  }
}

export function requestOf(method: string, params: unknown): object {
  return { jsonrpc: '2.0', id: 7, method, params };
}

/** Text, or a data part, in the JSON of 1.0. */
export function messageOf(content: string | object, fields: object = {}): Json {
  const part = typeof content === 'string' ? { text: content } : { data: content };
  return { messageId: randomUUID(), role: 'ROLE_USER', parts: [part], ...fields };
}

export async function* framesOf(response: Response): AsyncGenerator<Json> {
  if (!response.headers.get('content-type')?.includes('event-stream')) throw new Error(await response.text());
  const events = response
    .body!.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream());
  for await (const { data } of events) yield JSON.parse(data);
}

export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const seen: Item[] = [];
  for await (const item of items) seen.push(item);
  return seen;
}

export interface Replica extends RunningService {
  /** A client that calls this replica directly, with a signed proxy header. */
  rpc: RpcClient;
}

export type Harness = Awaited<ReturnType<typeof startHarness>>;

/** Every service gets `env`. The gateway has `TOKEN`, unless `env` sets AGORA_TOKEN to ''. It starts no A2A replica. */
export async function startHarness(env: Headers = {}) {
  const [nats, database, port] = await Promise.all([startNats(), createDatabase(), pickPort()]);
  const bus: Bus = await connectBus(nats.serviceUrl);
  const url = `http://127.0.0.1:${port}`;
  const shared = {
    NATS_URL: nats.serviceUrl,
    DATABASE_URL: database.url,
    AGORA_LOG_LEVEL: 'silent',
    AGORA_DETECT_CLIS: 'false',
    AGORA_HOME: scratchFolder('a2a'),
    AGORA_TOKEN: TOKEN,
    ...env,
  };
  const operator: Headers = shared.AGORA_TOKEN ? { authorization: `Bearer ${shared.AGORA_TOKEN}` } : {};
  const rpc = new RpcClient(url, { ...operator, 'a2a-version': '1.0' });
  const arena = new Arena(url, operator);
  const running = new Set<RunningService>();
  const addresses = new Set<string>();

  /** Starts a service, which runs until it or the harness is stopped. */
  async function start<Config extends ServiceConfig>(
    service: Service<Config>,
    more: Headers = {},
  ): Promise<RunningService> {
    const started = await startService(service, { ...shared, ...more });
    running.add(started);
    await vi.waitUntil(async () => (await started.check()) === null, WAITING);
    return { ...started, stop: async () => void (running.delete(started) && (await started.stop())) };
  }

  /** A client for the one replica that has started since the last call of this function. */
  async function findNewReplica(): Promise<RpcClient> {
    const address = await vi.waitUntil(async () => {
      const found = await findBackend(bus, 'a2a-gateway');
      return found.ok && !addresses.has(found.value) && found.value;
    }, WAITING);
    addresses.add(address);
    return new RpcClient(address, {
      ...rpc.headers,
      ...signProxyHeader(bus, { address: '127.0.0.1', origin: url }),
    });
  }

  const fetchAs =
    (token?: string): typeof fetch =>
    (input, init) => {
      const headers = new globalThis.Headers(init?.headers);
      const authorization = token ? `Bearer ${token}` : operator.authorization;
      if (authorization) headers.set('authorization', authorization);
      return fetch(input, { ...init, headers });
    };

  await Promise.all([
    start(gateway, { AGORA_PORT: String(port) }),
    start(playground),
    start(gameEngine),
    start(agentRunner),
  ]);
  await vi.waitUntil(
    async () => (await arena.json<string[]>('/api/agents').catch((): string[] => [])).includes('minimax'),
    WAITING,
  );

  return {
    url,
    nats,
    bus,
    env: shared,
    arena,
    /** Through the gateway, as the operator, in 1.0. */
    rpc,
    start,
    findNewReplica,
    async addReplica(more: Headers = {}, service = a2aGateway): Promise<Replica> {
      return { ...(await start(service, more)), rpc: await findNewReplica() };
    },
    async mintKey(terms: object = {}): Promise<KeyCreated> {
      return (await (await arena.post('/api/keys', terms)).json()) as KeyCreated;
    },
    /** The official client of 1.0. A `path` such as /agents/Ada/ needs its last slash. */
    client(token?: string, path = '/'): Promise<Client> {
      const fetchImpl = fetchAs(token);
      const transports = [new JsonRpcTransportFactory({ fetchImpl })];
      const cardResolver = new DefaultAgentCardResolver({ fetchImpl });
      return new ClientFactory({ transports, cardResolver }).createFromUrl(url + path);
    },
    /** The official client of 0.3. */
    oldClient(token?: string, path = '/'): Promise<old.Client> {
      const fetchImpl = fetchAs(token);
      const transports = [new old.JsonRpcTransportFactory({ fetchImpl })];
      const cardResolver = new old.DefaultAgentCardResolver({ fetchImpl });
      return new old.ClientFactory({ transports, cardResolver }).createFromUrl(url + path);
    },
    async stop(): Promise<void> {
      for (const service of [...running].reverse()) await service.stop();
      await bus.close();
      await Promise.all([nats.stop(), database.drop()]);
    },
  };
}
