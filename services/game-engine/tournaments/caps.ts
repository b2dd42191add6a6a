import { type MatchState, type Spend, spendBy, type TournamentState, totalSpend } from '#contracts';
import type { EndedMatch } from './results.ts';

/** One or two may be timeouts. More, with none that had a cost, and the agent reports nothing to price. */
const MAX_UNPRICED_CALLS = 2;

/** Says which cap the tournament has reached, with what its running matches have spent; null for none. */
export function capReached(state: TournamentState, running: readonly MatchState[]): string | null {
  // A match that was reported since it was read is in the entrants' spend already.
  const unreported = running.filter((match) =>
    state.running.some(({ match_id }) => match_id === match.match_id),
  );
  const { calls, known_cost_usd } = totalSpend(
    ...state.entrants.map((entrant) => spendBy(entrant, unreported)),
  );
  if (state.max_cost_usd !== null && known_cost_usd >= state.max_cost_usd) {
    return `It has reached its max_cost_usd of ${state.max_cost_usd}. Resume it with a higher one.`;
  }
  if (state.max_calls !== null && calls >= state.max_calls) {
    return `It has reached its max_calls of ${state.max_calls}. Resume it with a higher one.`;
  }
  return null;
}

/** Says why this match shows that the cap on cost is not being kept; null when it does not. */
export function capIsBlind({ max_cost_usd }: TournamentState, match: EndedMatch): string | null {
  const isBlind = (spend: Spend): boolean =>
    spend.unpriced_calls > MAX_UNPRICED_CALLS && spend.known_cost_usd === 0;
  const agent = isBlind(match.spend_a) ? match.agent_a : isBlind(match.spend_b) ? match.agent_b : null;
  if (max_cost_usd === null || !match.rated || !agent) return null;
  return `${agent} reports nothing to price its calls by, so max_cost_usd cannot be kept. Give it "price: { call: … }", or resume with max_calls instead.`;
}
