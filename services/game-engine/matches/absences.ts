import { type AgentRef, type Announcement, agentToken, rosterOf } from '#contracts';

/** A longer gap between two looks at the roster means that we were away ourselves, which counts against no one. */
const MAX_GAP_MS = 60_000;

/** Longer than a runner needs to restart, so that only a version that is really gone is replaced. */
const REPLACE_AFTER_MS = 30_000;

/** Decides about an agent that owes a move but has no runner, so that no match waits for ever. */
export class Absences {
  readonly #limitMs: number;
  readonly #missingSince = new Map<string, number>();
  #served = new Set<string>();
  #playable: AgentRef[] = [];
  #observedAt = 0;

  constructor(limitMs: number) {
    this.#limitMs = limitMs;
  }

  observe(announcements: readonly Announcement[], now: number): void {
    const served = announcements.flatMap(({ agents, retired }) => [
      ...agents.filter((agent) => agent.problem === null),
      ...retired,
    ]);
    this.#served = new Set(served.map(agentToken));
    this.#playable = rosterOf(announcements).filter((agent) => agent.available);
    if (now - this.#observedAt > MAX_GAP_MS) this.#missingSince.clear();
    for (const token of this.#served) this.#missingSince.delete(token);
    this.#observedAt = now;
  }

  /** The pinned version while there is hope of it, then the agent's current one, and in the end nobody. */
  whoPlaysFor(pinned: AgentRef, now: number): AgentRef | null {
    const token = agentToken(pinned);
    if (this.#served.has(token)) return pinned;
    const since = this.#missingSince.get(token) ?? now;
    this.#missingSince.set(token, since);
    const current = this.#playable.find((agent) => agent.id === pinned.id);
    if (current && now - since >= REPLACE_AFTER_MS) return current;
    return now - since >= this.#limitMs ? null : pinned;
  }
}
