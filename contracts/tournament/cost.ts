/** What a tournament has cost so far, and what it is expected to cost in all. */
import { ASSUMED_MOVES_PER_GAME } from '../agents/estimate.ts';
import { meanCallUsd, NO_SPEND, paidCallsOf, roundedUsd, type Spend, totalSpend } from '../agents/spend.ts';
import type { MatchState } from '../match/match.ts';
import type { Entrant, Pairing, TournamentState } from './tournament.ts';

/** What an entrant has spent, its running matches included. */
export function spendBy({ id, spend }: Entrant, running: readonly MatchState[]): Spend {
  return totalSpend(spend, ...running.map((match) => spendIn(match, id)));
}

export function spendIn(match: MatchState, agent: string): Spend {
  return match.agent_a === agent ? match.spend_a : match.agent_b === agent ? match.spend_b : NO_SPEND;
}

/** The cost that is compared with `max_cost_usd`. A call of unknown cost counts as the agent's average call. */
export function countedCostOf(
  { entrants }: Pick<TournamentState, 'entrants'>,
  running: readonly MatchState[],
): number {
  const costs = entrants.map((entrant) => {
    const spend = spendBy(entrant, running);
    return (
      spend.known_cost_usd + spend.unpriced_calls * (meanCallUsd(spend) ?? entrant.assumed_call_usd ?? 0)
    );
  });
  return roundedUsd(sumOf(costs));
}

/** Estimates the final cost from the calls so far, assuming no forfeits. Null until every agent's cost is known. */
export function estimatedTotalCostOf(state: TournamentState, running: readonly MatchState[]): number | null {
  const gamesLeft = gamesLeftOf(state, running);
  let total = countedCostOf(state, running);
  for (const [index, entrant] of state.entrants.entries()) {
    if (entrant.kind === 'builtin') continue;
    const spend = spendBy(entrant, running);
    const callsLeft = sumOf(gamesLeft.map((games) => callsLeftIn(games, entrant, index)));
    const callUsd = meanCallUsd(spend) ?? (entrant.assumed_call_usd === 0 ? 0 : null);
    if (callUsd === null && callsLeft + spend.unpriced_calls > 0) return null;
    total += callsLeft * (callUsd ?? 0);
  }
  return roundedUsd(total);
}

/** The games that a pairing has yet to finish, including retries. */
interface GamesLeft {
  pairing: Pairing;
  underWay: MatchState[];
  toStart: number;
}

function gamesLeftOf(state: TournamentState, running: readonly MatchState[]): GamesLeft[] {
  return state.pairings.map((pairing, index) => {
    const fixtures = state.running.filter((fixture) => fixture.pairing === index);
    const underWay = fixtures.flatMap(({ match_id }) =>
      running.filter((match) => match.match_id === match_id),
    );
    const retries = state.to_replay.filter((fixture) => fixture.pairing === index).length;
    const left = 2 * state.pairs - pairing.begun + fixtures.length + retries;
    return { pairing, underWay, toStart: left - underWay.length };
  });
}

/**
 * Estimates an entrant's remaining calls in one pairing, from that pairing's own games. Short games end first, so
 * running games count towards the mean too, each as at least one call longer than it is now.
 */
function callsLeftIn({ pairing, underWay, toStart }: GamesLeft, { id }: Entrant, index: number): number {
  if (pairing.a !== index && pairing.b !== index) return 0;
  const { games = 0, calls_a = 0, calls_b = 0 } = pairing.played_out ?? {};
  const ended = pairing.a === index ? calls_a : calls_b;
  const endedMean = games > 0 ? ended / games : ASSUMED_MOVES_PER_GAME;
  const made = underWay.map((match) => paidCallsOf(spendIn(match, id)));
  const expected = sumOf(made.map((calls) => Math.max(endedMean, calls + 1)));
  const mean = made.length > 0 ? (ended + expected) / (games + made.length) : endedMean;
  return expected - sumOf(made) + toStart * mean;
}

function sumOf(figures: readonly number[]): number {
  return figures.reduce((sum, figure) => sum + figure, 0);
}
