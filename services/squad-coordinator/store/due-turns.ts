import type { Queue } from '#contracts';
import type { Store } from './database.ts';

/** For each role, how many agents are waiting for a runner, and how long the oldest has waited. */
export async function dueTurns(store: Store): Promise<Queue[]> {
  await store.open();
  const now = new Date();
  const roles = await store.db.agents
    .aggregate<{ _id: string; depth: number; since: Date }>([
      { $match: { dueAt: { $lte: now } } },
      { $group: { _id: '$role', depth: { $sum: 1 }, since: { $min: '$dueAt' } } },
    ])
    .toArray();
  return roles.map(({ _id, depth, since }) => ({
    kind: 'turns',
    name: _id,
    depth,
    oldest_age_ms: +now - +since,
  }));
}
