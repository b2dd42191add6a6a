import { ERASE_MISSION_TASK } from '#contracts';
import type { App, PublicNetwork, Service, ServiceContext } from '#kit';
import { type A2aConfig, a2aConfigSchema } from './config.ts';
import type { Core } from './core.ts';
import { TaskNotifications, Wakeup } from './notifications.ts';
import { dueWebhooks, keepDelivering } from './push/outbox.ts';
import { serveHttp } from './routes/server.ts';
import type { Skills } from './skill.ts';
import { createSkills } from './skills/index.ts';
import { Store } from './store/database.ts';
import { eraseMissionTask } from './tasks/erase.ts';
import { ExecutorPool } from './tasks/executor-pool.ts';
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
  const core: Core = {
    config,
    bus,
    log,
    store,
    skills,
    network,
    notifications: new TaskNotifications(bus),
    outbox: new Wakeup(),
  };
  const executors = new ExecutorPool(core, signal);
  const { served } = await serveHttp({ core, execute: (task) => executors.execute(task), signal });
  run(served);
  serve(ERASE_MISSION_TASK, ({ missionId }) => eraseMissionTask(core, missionId));
  run(core.notifications.run(signal));
  run(executors.run());
  run(keepDelivering(core, signal));
  run(keepPurging(core, signal));
  watchTasks(bus.metrics, executors);
  return {
    check: () => store.check(),
    queues: async () => dueWebhooks(await store.open()),
    close: () => store.close(),
  };
}
