/** Services in the test's own process. Starting `agora up` would take longer than most files' tests do. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { once } from 'es-toolkit';
import { vi } from 'vitest';
import type { ServiceName } from '#contracts';
import { type RunningService, type Service, type ServiceConfig, startService } from '#kit';
import { SERVICES } from '../../cli/commands/serve.ts';
import { SILENT } from '../../stack/logs/terminal.ts';
import { planStack } from '../../stack/plan.ts';
import { pickPort } from '../../stack/ports.ts';
import { probeWhile } from '../../stack/process/child.ts';
import type { Program } from '../../stack/process/program.ts';
import { SERVERS } from '../../stack/servers/index.ts';
import { readSettings } from '../../stack/settings.ts';
import { startStack } from '../../stack/start.ts';
import { type Part, Supervisor } from '../../stack/supervisor.ts';
import { Arena } from './arena.ts';
import { GATED_BOT_FILES } from './gated-bot.ts';
import { scratchFolder } from './run.ts';
import { createSandbox, type Sandbox } from './sandbox.ts';
import { createDatabase, createMongoDatabase, startNats, type TestNats } from './servers.ts';
import { type StackOptions, wishesOf } from './stack.ts';

const READY_WITHIN_MS = 90_000;
const QUIET = { AGORA_LOG_LEVEL: process.env.AGORA_LOG_LEVEL ?? 'silent' };

export interface InlineStack {
  url: string;
  arena: Arena;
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
  const running = await startService(service, { ...QUIET, ...env });
  await vi.waitUntil(async () => (await running.check()) === null, {
    timeout: READY_WITHIN_MS,
    interval: 50,
  });
  return running;
}

/** Runs each service in this process, with the environment that its own process would get. */
class InProcessSupervisor extends Supervisor {
  protected override createPart(program: Program): Part {
    const running = SERVICES[program.name as ServiceName]().then((service) =>
      startService(service, { ...QUIET, ...program.env }),
    );
    return {
      program,
      identity: null,
      waitingFor: [],
      hurry: () => {},
      start: async () => {
        await running;
        await probeWhile(() => !this.stopping, { ...program, readyWithinMs: READY_WITHIN_MS });
      },
      stop: once(async () => (await running.catch(() => null))?.stop()),
    };
  }
}

/** Runs these services on the servers that `env` names. */
export async function startInline(
  names: readonly ServiceName[],
  env: NodeJS.ProcessEnv,
): Promise<InlineStack> {
  const plan = {
    servers: SERVERS.filter(({ urlVariable }) => env[urlVariable]),
    replicas: names.map((name) => ({ name, label: name })),
  };
  const settings = readSettings({ AGORA_PORT: String(await pickPort()), ...env });
  const supervisor = new InProcessSupervisor(scratchFolder('state'), SILENT);
  await startStack({ plan, settings, supervisor, terminal: SILENT, signal: new AbortController().signal });
  return {
    url: settings.url,
    arena: new Arena(settings.url, env.AGORA_TOKEN ? { authorization: `Bearer ${env.AGORA_TOKEN}` } : {}),
    stop: () => supervisor.stop(),
  };
}

export interface LightStack extends Pick<Sandbox, 'url' | 'dir' | 'env' | 'agora'> {
  nats: TestNats;
  stop(): Promise<void>;
}

/** The services that `agora up` would run, but in this process, on real servers. For tests that kill nothing. */
export async function startLightStack(options: StackOptions = {}): Promise<LightStack> {
  const { servers, replicas } = planStack(wishesOf(options));
  const needs = (server: string): boolean => servers.some(({ name }) => name === server);
  const [sandbox, nats, database, mongodbUrl] = await Promise.all([
    createSandbox({ agents: 'agents: {}', ...options }),
    startNats(),
    needs('postgres') ? createDatabase() : undefined,
    needs('mongodb') ? createMongoDatabase() : undefined,
  ]);
  const dispose = (): Promise<unknown> => Promise.all([nats.stop(), database?.drop(), sandbox.dispose()]);
  const names = replicas.map(({ name }) => name);
  const services = await startInline(names, {
    NATS_URL: nats.serviceUrl,
    DATABASE_URL: database?.url,
    MONGODB_URL: mongodbUrl,
    AGORA_CONFIG: join(sandbox.dir, 'agora.yaml'),
    AGORA_DRAIN_MS: '0',
    ...sandbox.env,
  }).catch(async (error: unknown) => {
    await dispose();
    throw error;
  });
  return { ...sandbox, nats, stop: () => services.stop().finally(dispose) };
}
