/**
 * Caches a mission's agents and tasks after each commit, because changes come in bursts. An entry is used only if the
 * mission's revision shows that no other replica has written since.
 */
import { LRUCache } from 'lru-cache';
import { isDefault, type Squad } from '../rules/squad.ts';

/**
 * How long a cache entry is used after it was read from MongoDB. It is short because lease renewals do not change the
 * revision, so a cached lease can be out of date.
 */
const TRUST_FOR_MS = 250;
const MAX_MISSIONS = 200;

type Members = Pick<Squad, 'agents' | 'tasks'>;

export interface CacheStamp {
  /** The mission's revision before the change. */
  revision: number;
  /** When the mission's agents and tasks were last read from MongoDB. */
  readAt: number;
}

export class SquadCache {
  readonly #squads = new LRUCache<string, Members & CacheStamp>({
    max: MAX_MISSIONS,
    ttl: TRUST_FOR_MS,
    ttlAutopurge: true,
  });

  find(missionId: string, revision: number): (Members & CacheStamp) | null {
    const kept = this.#squads.get(missionId);
    return kept?.revision === revision && Date.now() - kept.readAt < TRUST_FOR_MS
      ? structuredClone(kept)
      : null;
  }

  /** Caches the squad after a commit, except the default mission's, of which each change loads a different part. */
  keep(squad: Squad, { revision, readAt }: CacheStamp): void {
    const { mission, agents, tasks } = squad;
    if (!isDefault(squad))
      this.#squads.set(mission.missionId, { agents, tasks, revision: revision + 1, readAt });
  }
}
