import { type AgentRef, type Announcement, agentToken, rosterOf } from '#contracts';

/** After a longer gap between two reads of the roster, the engine itself was down, so absences are timed afresh. */
const MAX_GAP_MS = 60_000;

/** How long a match's version of an agent must be missing before its newer version plays. Longer than a runner's restart. */
const REPLACE_AFTER_MS = 30_000;

/** Tracks how long each agent has had no runner, so that a match does not wait for its move for ever. */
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

  /**
   * Who gets the job: the match's version of the agent, or once that is long missing its current version, or null to
   * cancel.
   */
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
