import type { Queue } from '#contracts';
import type { Store } from './database.ts';

/** The agents that wait for a runner, by role. */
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
