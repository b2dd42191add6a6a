/** Runs every service in this process, so that a crash fails the test. Collects their routes and logged errors. */
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { inspect } from 'node:util';
import type { FastifyInstance } from 'fastify';
import { vi } from 'vitest';
import { scratchFolder } from '#harness/run';
import { createDatabase, createMongoDatabase, startNats } from '#harness/servers';
import {
  type PublicNetwork,
  type RunningService,
  type Service,
  type ServiceConfig,
  startService,
} from '#kit';
import { a2aGateway, assembleGateway } from '../../../../../services/a2a-gateway/app.ts';
import { createSkills } from '../../../../../services/a2a-gateway/skills/index.ts';
import { agentRunner } from '../../../../../services/agent-runner/app.ts';
import { analyst } from '../../../../../services/analyst/app.ts';
import { gameEngine } from '../../../../../services/game-engine/app.ts';
import { gateway } from '../../../../../services/gateway/app.ts';
import { history } from '../../../../../services/history/app.ts';
import { playground } from '../../../../../services/playground/app.ts';
import { squadCoordinator } from '../../../../../services/squad-coordinator/app.ts';
import { pickPort } from '../../../../stack/ports.ts';
import type { Json } from './values.ts';

export const TOKEN = 'the-operators-long-secret';
const WAITING = { timeout: 60_000, interval: 20 };

/** A fake network for webhooks, so that no host in a malformed request is looked up or connected to. */
const NO_NETWORK: Partial<PublicNetwork> = {
  resolve: async () => ['93.184.216.34'],
  connect: () => Promise.reject(new Error('This test has no network.')),
};

export type Stack = Awaited<ReturnType<typeof startStack>>;

export async function startStack() {
  const [nats, database, MONGODB_URL, port] = await Promise.all([
    startNats(),
    createDatabase(),
    createMongoDatabase(),
    pickPort(),
  ]);
  const url = `http://127.0.0.1:${port}`;
  const env = {
    NATS_URL: nats.serviceUrl,
    DATABASE_URL: database.url,
    MONGODB_URL,
    AGORA_LOG_LEVEL: 'error',
    AGORA_DETECT_CLIS: 'false',
    AGORA_HOME: scratchFolder('malformed'),
    AGORA_PORT: String(port),
    AGORA_TOKEN: TOKEN,
    AGORA_PUBLIC_URL: url,
    AGORA_TRUST_PROXY: 'loopback',
    AGORA_OPEN_REGISTRATION: 'true',
    AGORA_ANALYST_THREADS: '1',
    AGORA_MAX_MISSIONS: '100000',
    AGORA_A2A_MAX_OPEN_TASKS: '10000',
    AGORA_A2A_REPLY_MS: '0',
    AGORA_A2A_ANSWER_MS: '0',
  };
  const running: RunningService[] = [];
  const errors: string[] = [];

  /** Starts a service, and returns the routes that it registers, as "METHOD /path/{param}". */
  async function start<Config extends ServiceConfig>(service: Service<Config>): Promise<string[]> {
    const routes: string[] = [];
    const watch = (message: unknown): void => {
      (message as { fastify: FastifyInstance }).fastify.addHook('onRoute', ({ method, url }) => {
        const path = url.replace(/:(\w+)/g, '{$1}').replace('*', '{*}');
        for (const each of [method].flat()) if (each !== 'HEAD') routes.push(`${each} ${path}`);
      });
    };
    const assemble: typeof service.assemble = (context) => {
      context.log.error = (...said: unknown[]) =>
        void errors.push(`${service.name}: ${inspect(said).slice(0, 900)}`);
      return service.assemble(context);
    };
    subscribe('fastify.initialization', watch);
    running.push(
      await startService({ ...service, assemble }, env).finally(() =>
        unsubscribe('fastify.initialization', watch),
      ),
    );
    return routes;
  }

  /** Sends a request to "METHOD /path", and returns the answer's JSON. Throws unless it succeeded. */
  async function ok(route: string, body?: unknown, token = TOKEN): Promise<Json> {
    const [method, path] = route.split(' ');
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${token}` };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${route} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }

  const routes = { gateway: await start(gateway), playground: await start(playground) };
  await start({
    ...a2aGateway,
    assemble: (context) => assembleGateway(context, createSkills(context), NO_NETWORK),
  });
  await Promise.all([
    start(gameEngine),
    start(agentRunner),
    start(history),
    start(analyst),
    start(squadCoordinator),
  ]);
  await vi.waitUntil(async () => (await fetch(`${url}/readyz`)).ok, WAITING);
  await vi.waitUntil(async () => (await ok('GET /api/agents')).includes('random'), WAITING);

  return {
    url,
    routes,
    errors,
    ok,
    async stop(): Promise<void> {
      for (const service of running.reverse()) await service.stop();
      await Promise.all([nats.stop(), database.drop()]);
    },
  };
}
