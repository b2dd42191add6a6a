import { ANSWER_LOG, EXAM_LOG, MATCH_LOG, RESULT_LOG, TOURNAMENT_LOG, VOID_LOG } from '#contracts';
import { type Bus, checkStore, LogConsumer, Recovery } from '#kit';
import type { Store } from '../store/database.ts';
import { lostNats, storeNatsId } from './lost-nats.ts';
import { lostPostgres } from './lost-postgres.ts';

/** The longest that a rebuild of Postgres keeps the service unready. Shorter than the supervisor's start-up timeout. */
const MAX_REBUILD_WAIT_MS = 30_000;

/** Creates the start-up recovery and the health check, which fails while the stores are compared or Postgres is rebuilt. */
export function createChecks(
  bus: Bus,
  store: Store,
): { recovery: Recovery; check(): Promise<string | null> } {
  let isRebuilding = false;
  const recovery = new Recovery(bus, async () => {
    const stores = { bus, db: await store.open() };
    await checkStore(bus, lostNats(stores));
    await storeNatsId(stores);
    // Not awaited, since the consumers start only once this has returned.
    if (await checkStore(bus, lostPostgres(stores))) void awaitRebuild();
  });

  async function awaitRebuild(): Promise<void> {
    isRebuilding = true;
    await Promise.allSettled(
      [MATCH_LOG, RESULT_LOG, TOURNAMENT_LOG, EXAM_LOG, ANSWER_LOG, VOID_LOG].map((spec) =>
        new LogConsumer<unknown>(bus, spec, 'history').catchUp(MAX_REBUILD_WAIT_MS),
      ),
    );
    isRebuilding = false;
  }

  async function check(): Promise<string | null> {
    const problem = (await store.check()) ?? (await recovery.check());
    return problem ?? (isRebuilding ? 'It is rebuilding Postgres from NATS.' : null);
  }

  return { recovery, check };
}
