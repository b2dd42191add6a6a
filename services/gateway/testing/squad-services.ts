/** A gateway and a coordinator in this process, on real NATS and MongoDB, for a whole test file. */
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { onTestFinished, vi } from 'vitest';
import { Arena } from '#harness/arena';
import { createMongoDatabase, startNats, type TestNats } from '#harness/servers';
import { type RunningService, type Service, type ServiceConfig, startService } from '#kit';
import { pickPort } from '../../../infra/stack/ports.ts';
import { squadCoordinator } from '../../squad-coordinator/app.ts';
import { gateway } from '../app.ts';

type Headers = Record<string, string>;
// biome-ignore lint/suspicious/noExplicitAny: each test asserts the shape that it expects
type Json = any;

export interface SquadServices {
  url: string;
  nats: TestNats;
  arena: Arena;
  /** Sends "METHOD /path", as the operator unless the headers say otherwise. */
  call(
    route: string,
    body?: unknown,
    headers?: Headers,
  ): Promise<Pick<Response, 'status' | 'headers'> & { body: Json }>;
  /** Sends a request, asserts a 200, and returns the body. */
  ok(route: string, body?: unknown, headers?: Headers): Promise<Json>;
  /** Adds a service, until `stop`. */
  start<Config extends ServiceConfig>(
    service: Service<Config>,
    env: NodeJS.ProcessEnv,
  ): Promise<RunningService>;
  connectMcp(headers: Headers): Promise<Client>;
  withoutCoordinator(act: () => Promise<void>): Promise<void>;
  stop(): Promise<void>;
}

export const bearer = (token: string): Headers => ({ authorization: `Bearer ${token}` });

export async function startSquadServices(
  token?: string,
  coordinatorEnv: NodeJS.ProcessEnv = {},
): Promise<SquadServices> {
  const [nats, MONGODB_URL, port] = await Promise.all([startNats(), createMongoDatabase(), pickPort()]);
  const running: RunningService[] = [];
  const start: SquadServices['start'] = async (service, env) => {
    const started = await startService(service, {
      AGORA_LOG_LEVEL: 'silent',
      NATS_URL: nats.serviceUrl,
      ...env,
    });
    running.push(started);
    await vi.waitUntil(async () => (await started.check()) === null, { timeout: 60_000, interval: 20 });
    return started;
  };
  let [coordinator] = await Promise.all([
    start(squadCoordinator, { MONGODB_URL, ...coordinatorEnv }),
    start(gateway, { AGORA_PORT: String(port), AGORA_TOKEN: token }),
  ]);
  const url = `http://127.0.0.1:${port}`;
  const operator = token ? bearer(token) : {};

  const call: SquadServices['call'] = async (route, body, headers) => {
    const [method, path] = route.split(' ');
    const response = await fetch(url + path, {
      method,
      headers: { 'content-type': 'application/json', ...operator, ...headers },
      body: JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  };
  const ok: SquadServices['ok'] = async (...request) => {
    const { status, body } = await call(...request);
    if (status !== 200) throw new Error(`${request[0]} answered ${status}: ${body.detail}`);
    return body;
  };

  return {
    url,
    nats,
    arena: new Arena(url, operator),
    call,
    ok,
    start,
    async connectMcp(headers): Promise<Client> {
      const client = new Client({ name: 'test', version: '1' });
      onTestFinished(() => client.close());
      await client.connect(
        new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit: { headers } }),
      );
      return client;
    },
    async withoutCoordinator(act): Promise<void> {
      await running.splice(running.indexOf(coordinator), 1)[0]?.stop();
      try {
        await act();
      } finally {
        coordinator = await start(squadCoordinator, { MONGODB_URL, ...coordinatorEnv });
      }
    },
    async stop(): Promise<void> {
      for (const service of running.reverse()) await service.stop();
      await nats.stop();
    },
  };
}

export async function useTool(
  client: Client,
  name: string,
  input: Record<string, unknown> = {},
): Promise<{ text: string; isError: unknown }> {
  const { content, isError } = await client.callTool({ name, arguments: input });
  return { text: (content as { text: string }[])[0]?.text ?? '', isError };
}
