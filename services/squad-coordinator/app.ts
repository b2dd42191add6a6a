import { refuse } from '#contracts';
import { type App, Recovery, type Serve, type Service } from '#kit';
import { type CoordinatorConfig, coordinatorConfigSchema } from './config.ts';
import type { Coordinator } from './coordinator.ts';
import { keepErasing } from './deletion.ts';
import { keepExpiringLeases } from './leases.ts';
import { Notifier } from './notifier.ts';
import { checkStores } from './recovery.ts';
import { keepRelaying } from './relay.ts';
import { serveAgents } from './requests/agents.ts';
import { serveCalls } from './requests/calls.ts';
import { serveMissions } from './requests/missions.ts';
import { serveRecords } from './requests/records.ts';
import { serveTasks } from './requests/tasks.ts';
import { serveTools } from './requests/tools.ts';
import { serveTranscripts } from './requests/transcripts.ts';
import { serveTurns } from './requests/turns.ts';
import { Store } from './store/database.ts';
import { dueTurns } from './store/due-turns.ts';
import { Missions } from './store/missions.ts';

const COMPARING = refuse(
  503,
  'The squad-coordinator service is comparing MongoDB with NATS. Try again shortly.',
);

export const squadCoordinator: Service<CoordinatorConfig> = {
  name: 'squad-coordinator',
  configSchema: coordinatorConfigSchema,
  async assemble({ config, bus, log, signal, run, serve }): Promise<App> {
    const store = new Store(config.MONGODB_URL);
    const notifier = new Notifier(bus);
    const missions = new Missions(store, config.AGORA_WORKER_LEASE_MS, notifier.notify.bind(notifier));
    const coordinator: Coordinator = { config, bus, log, store, db: store.db, missions, notifier, signal };
    const recovery = new Recovery(bus, () => store.open().then(() => checkStores(coordinator)));
    const serveFromStore: Serve = (spec, handler) =>
      serve(spec, (input, abandoned) =>
        store.answer(async () => ((await recovery.mayAnswer()) ? handler(input, abandoned) : COMPARING)),
      );

    for (const requests of [
      serveMissions,
      serveRecords,
      serveAgents,
      serveTasks,
      serveTurns,
      serveCalls,
      serveTools,
      serveTranscripts,
    ]) {
      requests(serveFromStore, coordinator);
    }
    run(keepErasing(coordinator));
    run(notifier.listen(signal));
    run(keepExpiringLeases(coordinator));
    run(keepRelaying(store, bus, recovery, signal));
    return {
      check: async () => (await store.check()) ?? recovery.check(),
      queues: () => dueTurns(store),
      close: () => store.close(),
    };
  },
};
