import type { z } from 'zod';
import { type App, metric, type PublicNetwork, type Service, type ServiceContext } from '#kit';
import { coreConfigSchema } from './config.ts';
import type { Core } from './core.ts';
import { Bell, Hints } from './hints.ts';
import { dueWebhooks, keepDelivering } from './push/outbox.ts';
import { serveHttp } from './routes/server.ts';
import type { Skills } from './skill.ts';
import { skillsConfigSchema } from './skills/config.ts';
import { createSkills } from './skills/index.ts';
import { Store } from './store/database.ts';
import { Drivers } from './tasks/drivers.ts';
import { keepPurging } from './tasks/retention.ts';

const TASKS = metric('a2a_tasks', 'Tasks that are being driven.');

const configSchema = coreConfigSchema.extend(skillsConfigSchema.shape);
type Config = z.infer<typeof configSchema>;

export const a2aGateway: Service<Config> = {
  name: 'a2a-gateway',
  configSchema,
  assemble: (context) => assembleGateway(context, createSkills(context)),
};

export async function assembleGateway(
  { config, bus, log, signal, run }: ServiceContext<Config>,
  skills: Skills,
  network: Partial<PublicNetwork> = {},
): Promise<App> {
  const store = new Store(config, log);
  const core: Core = { config, bus, log, store, skills, network, hints: new Hints(bus), outbox: new Bell() };
  const drivers = new Drivers(core, signal);
  const { served } = await serveHttp(core, (task) => drivers.drive(task), signal);
  run(served);
  run(core.hints.run(signal));
  run(drivers.run());
  run(keepDelivering(core, signal));
  run(keepPurging(core, signal));
  bus.metrics.gauge(TASKS, () => [[[], drivers.size]]);
  return {
    check: () => store.check(),
    queues: async () => dueWebhooks(await store.open()),
    close: () => store.close(),
  };
}
