/** A stack without the processes, which cost more to start than most files' tests cost to run. */
import { join } from 'node:path';
import { vi } from 'vitest';
import type { ServiceName } from '#contracts';
import type { RunningService, Service, ServiceConfig } from '#kit';
import { planStack } from '../../stack/plan.ts';
import { SERVICES } from '../../stack/services.ts';
import { startReady } from './inline-stack.ts';
import { createSandbox, type Sandbox } from './sandbox.ts';
import { createDatabase, createMongoDatabase, startNats, type TestNats } from './servers.ts';
import { type StackOptions, wishesOf } from './stack.ts';

const APPS: Record<ServiceName, () => Promise<Service<ServiceConfig>>> = {
  gateway: async () => (await import('../../../services/gateway/app.ts')).gateway,
  'game-engine': async () => (await import('../../../services/game-engine/app.ts')).gameEngine,
  'agent-runner': async () => (await import('../../../services/agent-runner/app.ts')).agentRunner,
  history: async () => (await import('../../../services/history/app.ts')).history,
  analyst: async () => (await import('../../../services/analyst/app.ts')).analyst,
  'squad-coordinator': async () =>
    (await import('../../../services/squad-coordinator/app.ts')).squadCoordinator,
  playground: async () => (await import('../../../services/playground/app.ts')).playground,
  'a2a-gateway': async () => (await import('../../../services/a2a-gateway/app.ts')).a2aGateway,
};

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
