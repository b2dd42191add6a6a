import { type Announcement, type Entrant, isOffered } from '#contracts';
import type { Engine } from '../engine.ts';

/**
 * The ids of the entrants that may be given new work, which are those that have a runner. While the NATS store is
 * nearly full there are none, so a study starts nothing but still counts its results.
 */
export async function offeredAmong(
  { capacity }: Engine,
  entrants: readonly Entrant[],
  announcements: readonly Announcement[],
): Promise<Set<string>> {
  if (await capacity.storeRefusal()) return new Set();
  return new Set(entrants.filter((entrant) => isOffered(entrant, announcements)).map(({ id }) => id));
}
