import { ERASE_MISSION_TASK } from '#contracts';
import type { App, PublicNetwork, Service, ServiceContext } from '#kit';
import { type A2aConfig, a2aConfigSchema } from './config.ts';
import type { Core } from './core.ts';
import { Bell, Hints } from './notifications.ts';
import { dueWebhooks, keepDelivering } from './push/outbox.ts';
import { serveHttp } from './routes/server.ts';
import type { Skills } from './skill.ts';
import { createSkills } from './skills/index.ts';
import { Store } from './store/database.ts';
import { Drivers } from './tasks/executor-pool.ts';
import { eraseMissionTask } from './tasks/erase.ts';
import { keepPurging } from './tasks/retention.ts';
import { watchTasks } from './telemetry.ts';

export const a2aGateway: Service<A2aConfig> = {
  name: 'a2a-gateway',
  configSchema: a2aConfigSchema,
  assemble: (context) => assembleGateway(context, createSkills(context)),
};

export async function assembleGateway(
  { config, bus, log, signal, run, serve }: ServiceContext<A2aConfig>,
  skills: Skills,
  network: Partial<PublicNetwork> = {},
): Promise<App> {
  const store = new Store(config, log);
  const core: Core = { config, bus, log, store, skills, network, hints: new Hints(bus), outbox: new Bell() };
  const drivers = new Drivers(core, signal);
  const { served } = await serveHttp(core, (task) => drivers.drive(task), signal);
  run(served);
  serve(ERASE_MISSION_TASK, ({ missionId }) => eraseMissionTask(core, missionId));
  run(core.hints.run(signal));
  run(drivers.run());
  run(keepDelivering(core, signal));
  run(keepPurging(core, signal));
  watchTasks(bus.metrics, drivers);
  return {
    check: () => store.check(),
    queues: async () => dueWebhooks(await store.open()),
    close: () => store.close(),
  };
}
