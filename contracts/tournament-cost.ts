/** What a tournament has cost so far, and what it is expected to cost in all. */
import { ASSUMED_MOVES_PER_GAME } from './estimate.ts';
import type { MatchState } from './match.ts';
import { meanCallUsd, paidCallsOf, roundedUsd, type Spend, totalSpend } from './spend.ts';
import type { Entrant, TournamentState } from './tournament.ts';

/** What an entrant has spent, its running matches included. */
export function spendBy({ id, spend }: Entrant, running: readonly MatchState[]): Spend {
  return totalSpend(spend, ...running.flatMap((match) => spendIn(match, id) ?? []));
}

/** Null for an agent that has no seat in the match. */
export function spendIn(match: MatchState, agent: string): Spend | null {
  return match.agent_a === agent ? match.spend_a : match.agent_b === agent ? match.spend_b : null;
}

/** The cost that a cap is compared with. A call of unknown cost may have been billed, so it counts as a usual one. */
export function countedCostOf({ entrants }: TournamentState, running: readonly MatchState[]): number {
  const costs = entrants.map((entrant) => {
    const spend = spendBy(entrant, running);
    return (
      spend.known_cost_usd + spend.unpriced_calls * (meanCallUsd(spend) ?? entrant.assumed_call_usd ?? 0)
    );
  });
  return roundedUsd(costs.reduce((sum, usd) => sum + usd, 0));
}

/** From the tournament's own calls, if the games that are left are played out. Null until each agent's cost is known. */
export function estimatedTotalCostOf(state: TournamentState, running: readonly MatchState[]): number | null {
  let total = countedCostOf(state, running);
  for (const [place, entrant] of state.entrants.entries()) {
    const { kind, assumed_call_usd, played_out } = entrant;
    const spend = spendBy(entrant, running);
    const callsPerGame = played_out ? played_out.paid_calls / played_out.games : ASSUMED_MOVES_PER_GAME;
    const callsUnderWay = paidCallsOf(spend) - paidCallsOf(entrant.spend);
    const callsLeft = Math.max(0, gamesLeftFor(state, place) * callsPerGame - callsUnderWay);
    const isFree = kind === 'builtin' || assumed_call_usd === 0;
    const callUsd = meanCallUsd(spend) ?? (isFree ? 0 : null);
    if (callUsd === null && callsLeft + spend.unpriced_calls > 0) return null;
    total += callsLeft * (callUsd ?? 0);
  }
  return roundedUsd(total);
}

/** Running games and replays included. */
function gamesLeftFor({ pairings, pairs, running, to_replay }: TournamentState, place: number): number {
  const isOwn = pairings.map(({ a, b }) => a === place || b === place);
  const notBegun = pairings.reduce((sum, { begun }, at) => sum + (isOwn[at] ? 2 * pairs - begun : 0), 0);
  return notBegun + [...running, ...to_replay].filter(({ pairing }) => isOwn[pairing]).length;
}
