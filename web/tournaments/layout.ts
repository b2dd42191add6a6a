/** Arranges the results and the live boards on a tournament's page. */
import type { TournamentView } from '#contracts';

export interface Tally {
  wins: number;
  draws: number;
  losses: number;
}

/** One agent's results against another. Null for two that never meet. */
export function tallyBetween(
  pairings: TournamentView['pairings'],
  agent: string,
  opponent: string,
): Tally | null {
  for (const { agent_a, agent_b, wins_a, wins_b, draws } of pairings) {
    if (agent_a === agent && agent_b === opponent) return { wins: wins_a, draws, losses: wins_b };
    if (agent_b === agent && agent_a === opponent) return { wins: wins_b, draws, losses: wins_a };
  }
  return null;
}

/** Assigns running matches to slots in the grid. A match keeps its slot, and a new match takes the first free one. */
export function assignSlots(
  places: readonly (string | null)[],
  running: readonly string[],
): (string | null)[] {
  const newcomers = running.filter((id) => !places.includes(id));
  const kept = places.map((id) => (id !== null && running.includes(id) ? id : (newcomers.shift() ?? null)));
  return [...kept, ...newcomers];
}
