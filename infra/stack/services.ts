import { join } from 'node:path';
import type { ServiceName } from '#contracts';
import { packageRoot } from '../kit/package-root.ts';
import { runnerEnv, serviceEnv } from './environment.ts';
import { HEAP_FLAGS } from './heap-flags.ts';
import { parseServiceLine } from './logs/log-line.ts';
import { LOOPBACK, pickPort } from './ports.ts';
import type { Program, StopStage } from './process/program.ts';
import { checkReady } from './readiness.ts';
import type { ServerName } from './servers/server.ts';
import type { Settings } from './settings.ts';

export const CLI_ENTRY = join(packageRoot, 'dist/infra/cli/main.js');

const SERVICE_READY_MS = 60_000;
const SERVICE_EXIT_MS = 10_000;

interface ServiceSpec {
  /** The service starts after these servers, and is given their URLs. */
  needs: readonly ServerName[];
  /** Optional servers whose start must succeed or fail first, because that decides which services will run. */
  awaits?: readonly ServerName[];
  stopStage: StopStage;
  /** Picks the user's environment variables that the service may see. */
  inherit(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
}

export const SERVICES: Record<ServiceName, ServiceSpec> = {
  gateway: {
    needs: ['nats'],
    awaits: ['mongodb'],
    stopStage: 'intake',
    inherit: (env) => serviceEnv(env, ['AGORA_TOKEN']),
  },
  'agent-runner': { needs: ['nats'], stopStage: 'runner', inherit: runnerEnv },
  'game-engine': { needs: ['nats'], stopStage: 'core', inherit: serviceEnv },
  history: { needs: ['nats', 'postgres'], stopStage: 'core', inherit: serviceEnv },
  analyst: { needs: ['nats'], stopStage: 'core', inherit: serviceEnv },
  'squad-coordinator': { needs: ['nats', 'mongodb'], stopStage: 'core', inherit: serviceEnv },
  playground: { needs: ['nats'], stopStage: 'core', inherit: serviceEnv },
  'a2a-gateway': {
    needs: ['nats', 'postgres'],
    stopStage: 'intake',
    inherit: (env) => serviceEnv(env, ['AGORA_PLAYGROUND_TOKEN', 'AGORA_A2A_DATABASE_URL']),
  },
};

export interface Replica {
  name: ServiceName;
  label: string;
}

export async function serviceProgram(
  { name, label }: Replica,
  settings: Settings,
  stackEnv: NodeJS.ProcessEnv,
): Promise<Program> {
  const { inherit, stopStage } = SERVICES[name];
  const healthPort = await pickPort({ reserved: settings.port });
  return {
    name,
    label,
    command: process.execPath,
    args: [...HEAP_FLAGS, CLI_ENTRY, 'serve', name],
    cwd: settings.workDir,
    env: { ...inherit(settings.env), ...stackEnv, AGORA_HEALTH_PORT: String(healthPort) },
    fd3: 'ipc',
    stop: { stage: stopStage, signal: 'SIGTERM', graceMs: SERVICE_EXIT_MS },
    probe: () => checkReady(name === 'gateway' ? settings.url : `http://${LOOPBACK}:${healthPort}`),
    readyWithinMs: SERVICE_READY_MS,
    parseLine: parseServiceLine,
  };
}
