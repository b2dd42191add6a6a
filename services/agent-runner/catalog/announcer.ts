import { ROSTER_BUCKET } from '#contracts';
import { Bucket, type Bus, childController, pause } from '#kit';
import { READER_VERSION } from '../moves/reply/read-reply.ts';
import type { Catalog } from './catalog.ts';

const RENEW_EVERY_MS = ROSTER_BUCKET.ttlMs / 3;

/** Keeps this runner's agents on the roster until the signal aborts. If the runner dies, its entry expires. */
export async function announceAgents(
  { bus, catalog }: { bus: Bus; catalog: Catalog },
  runner_id: string,
  signal: AbortSignal,
  setListed: (isListed: boolean) => void,
): Promise<void> {
  const roster = new Bucket(bus, ROSTER_BUCKET);
  const announce = async (due: AbortSignal): Promise<void> => {
    await roster.put(runner_id, {
      version: 1,
      runner_id,
      reader_version: READER_VERSION,
      ...catalog.listing,
    });
    setListed(true);
    await pause(RENEW_EVERY_MS, due);
  };
  await bus.keep('Announcing agents', signal, async (_link, linked) => {
    try {
      while (!linked.aborted) {
        const due = childController(linked, catalog.nextChange);
        await announce(due.signal).finally(() => due.abort());
      }
    } finally {
      setListed(false);
    }
  });
  if (bus.connected) await roster.delete(runner_id);
}
