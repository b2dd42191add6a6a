/** Services in the test's own process, on servers that the test names. Far cheaper than `agora up`. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { type RunningService, type Service, type ServiceConfig, startService } from '#kit';
import { LOOPBACK, pickPort } from '../../stack/ports.ts';
import { Arena } from './arena.ts';
import { GATED_BOT_FILES } from './gated-bot.ts';
import { scratchFolder } from './run.ts';

export interface InlineStack {
  url: string;
  arena: Arena;
  /** In the reverse of the order given. */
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
