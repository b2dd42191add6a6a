/**
 * Changes to a mission come in bursts: a mail, a claim, a model call. What one committed spares the next its
 * reads, provided that the mission's revision shows that no other replica has written since.
 */
import { LRUCache } from 'lru-cache';
import { isDefault, type Squad } from '../rules/squad.ts';

/** Heartbeats are written outside transactions, and change no revision. This is how stale one may be. */
const TRUST_FOR_MS = 250;
const MAX_MISSIONS = 200;

type Members = Pick<Squad, 'agents' | 'tasks'>;

export interface CacheStamp {
  /** The mission's, before the change. */
  revision: number;
  /** When its agents and tasks last came from MongoDB. */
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

  /** Of the default mission only a part is ever loaded, which depends on the change. */
  keep(squad: Squad, { revision, readAt }: CacheStamp): void {
    const { mission, agents, tasks } = squad;
    if (!isDefault(squad))
      this.#squads.set(mission.missionId, { agents, tasks, revision: revision + 1, readAt });
  }
}
