/** Services in the test's own process. Starting `agora up` would take longer than most files' tests do. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import type { ServiceName } from '#contracts';
import { type RunningService, type Service, type ServiceConfig, startService } from '#kit';
import { planStack } from '../../stack/plan.ts';
import { LOOPBACK, pickPort } from '../../stack/ports.ts';
import { SERVICES } from '../../stack/services.ts';
import { Arena } from './arena.ts';
import { GATED_BOT_FILES } from './gated-bot.ts';
import { scratchFolder } from './run.ts';
import { createSandbox, type Sandbox } from './sandbox.ts';
import { createDatabase, createMongoDatabase, startNats, type TestNats } from './servers.ts';
import { type StackOptions, wishesOf } from './stack.ts';

const APPS: Record<ServiceName, () => Promise<Service<ServiceConfig>>> = {
  gateway: async () => (await import('../../../services/gateway/admin.ts')).gateway,
  'game-engine': async () => (await import('../../../services/game-engine/admin.ts')).gameEngine,
  'agent-runner': async () => (await import('../../../services/agent-runner/admin.ts')).agentRunner,
  history: async () => (await import('../../../services/history/admin.ts')).history,
  analyst: async () => (await import('../../../services/analyst/admin.ts')).analyst,
  'squad-coordinator': async () =>
    (await import('../../../services/squad-coordinator/admin.ts')).squadCoordinator,
  playground: async () => (await import('../../../services/playground/admin.ts')).playground,
  'a2a-gateway': async () => (await import('../../../services/a2a-gateway/admin.ts')).a2aGateway,
};

export interface InlineStack {
  url: string;
  arena: Arena;
  /** Stops the services in the reverse of the order given. */
  stop(): Promise<void>;
}

/** A folder with the gated bot and this agents file, and the variables that point a runner at it. */
export function agentsFolder(config: object): { dir: string; env: NodeJS.ProcessEnv } {
  const dir = scratchFolder('agents');
  const files = { ...GATED_BOT_FILES, 'agora.yaml': JSON.stringify(config) };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);
  return {
    dir,
    env: { AGORA_CONFIG: join(dir, 'agora.yaml'), AGORA_DETECT_CLIS: 'false', PATH: '/usr/bin:/bin' },
  };
}

export async function startReady(
  service: Service<ServiceConfig>,
  env: NodeJS.ProcessEnv,
): Promise<RunningService> {
  const running = await startService(service, {
    AGORA_LOG_LEVEL: process.env.AGORA_LOG_LEVEL ?? 'silent',
    ...env,
  });
  await vi.waitUntil(async () => (await running.check()) === null, { timeout: 90_000, interval: 50 });
  return running;
}

/** Runs these services on the servers that `env` names. */
export async function startInline(
  services: readonly Service<ServiceConfig>[],
  env: NodeJS.ProcessEnv,
): Promise<InlineStack> {
  const port = await pickPort();
  const wiring = {
    AGORA_PORT: String(port),
    AGORA_SERVICES: services.map(({ name }) => name).join(),
    ...env,
  };
  const running = await Promise.all(services.map((service) => startReady(service, wiring)));
  const url = `http://${LOOPBACK}:${port}`;
  return {
    url,
    arena: new Arena(url, env.AGORA_TOKEN ? { authorization: `Bearer ${env.AGORA_TOKEN}` } : {}),
    async stop(): Promise<void> {
      for (const service of running.splice(0).reverse()) await service.stop();
    },
  };
}

export interface LightStack extends Pick<Sandbox, 'url' | 'dir' | 'env' | 'agora'> {
  nats: TestNats;
  stop(): Promise<void>;
}

/** The services that `startStack` would run, but in this process, on real servers. For tests that kill nothing. */
export async function startLightStack(options: StackOptions = {}): Promise<LightStack> {
  const { servers, replicas } = planStack(wishesOf(options));
  const needs = (server: string): boolean => servers.some(({ name }) => name === server);
  const [sandbox, nats, database, mongodbUrl] = await Promise.all([
    createSandbox({ agents: 'agents: {}', ...options }),
    startNats(),
    needs('postgres') ? createDatabase() : undefined,
    needs('mongodb') ? createMongoDatabase() : undefined,
  ]);
  const wiring = {
    NATS_URL: nats.serviceUrl,
    DATABASE_URL: database?.url,
    MONGODB_URL: mongodbUrl,
    AGORA_SERVICES: [...new Set(replicas.map(({ name }) => name))].join(','),
    AGORA_CONFIG: join(sandbox.dir, 'agora.yaml'),
    AGORA_DRAIN_MS: '0',
  };

  const running: RunningService[] = [];
  async function stop(): Promise<void> {
    await Promise.all(running.map((service) => service.stop()));
    await Promise.all([nats.stop(), database?.drop(), sandbox.dispose()]);
  }
  try {
    for (const { name } of replicas) {
      const env = { ...wiring, ...SERVICES[name].inherit(sandbox.env) };
      running.push(await startReady(await APPS[name](), env));
    }
    await vi.waitUntil(async () => (await fetch(`${sandbox.url}/readyz`)).ok, 60_000);
  } catch (error) {
    await stop();
    throw error;
  }
  return { ...sandbox, nats, stop };
}
