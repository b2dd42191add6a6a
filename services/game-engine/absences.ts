import { type AgentRef, type Announcement, agentToken } from '#contracts';

/** A longer gap between two looks at the roster means that we were away ourselves, which counts against no one. */
const MAX_GAP_MS = 60_000;

/** Tells when an agent that owes a move has had no runner for too long, so that no match waits for ever. */
export class Absences {
  readonly #limitMs: number;
  readonly #missingSince = new Map<string, number>();
  #served = new Set<string>();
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
    if (now - this.#observedAt > MAX_GAP_MS) this.#missingSince.clear();
    for (const token of this.#served) this.#missingSince.delete(token);
    this.#observedAt = now;
  }

  isGone(agent: AgentRef, now: number): boolean {
    const token = agentToken(agent);
    if (this.#served.has(token)) return false;
    const since = this.#missingSince.get(token) ?? now;
    this.#missingSince.set(token, since);
    return now - since >= this.#limitMs;
  }
}
