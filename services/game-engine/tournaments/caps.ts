import {
  counted,
  countedCostOf,
  type Entrant,
  type MatchState,
  paidCallsOf,
  type Spend,
  spendBy,
  type TournamentState,
  totalSpend,
  usdText,
} from '#contracts';

/** Under max_cost_usd, an agent may make this many calls of unknown cost, plus the fraction below of its paid calls. */
const UNPRICED_CALLS_ALLOWED = 3;
const UNPRICED_FRACTION_ALLOWED = 0.05;

/** Why the tournament's caps allow no further call, or null if they do. Counts the running matches' spend too. */
export function capReached(state: TournamentState, running: readonly MatchState[]): string | null {
  const { max_cost_usd, max_calls } = state;
  const spenders = spendersOf(state, running);
  const { calls, known_cost_usd, unpriced_calls } = totalSpend(...spenders.map(({ spend }) => spend));
  if (max_calls !== null && calls >= max_calls) {
    return `It has reached its max_calls of ${max_calls}. Resume it with a higher one.`;
  }
  if (max_cost_usd === null) return null;
  const countedUsd = countedCostOf(state, unreportedOf(state, running));
  if (countedUsd >= max_cost_usd) {
    const unknown = `${counted(unpriced_calls, 'call')} of unknown cost`;
    const account = `${usdText(known_cost_usd)} is known to be spent, and an estimated ${usdText(countedUsd - known_cost_usd)} on ${unknown}`;
    return known_cost_usd >= max_cost_usd
      ? `It has reached its max_cost_usd of ${max_cost_usd}. Resume it with a higher one.`
      : `It may have reached its max_cost_usd of ${max_cost_usd}: ${account}. Resume it with a higher one.`;
  }
  const unpriced = spenders.find(
    ({ entrant, spend }) =>
      spend.unpriced_calls - entrant.excused_calls >
      UNPRICED_CALLS_ALLOWED + UNPRICED_FRACTION_ALLOWED * paidCallsOf(spend),
  );
  if (!unpriced) return null;
  return (
    `${unpriced.spend.unpriced_calls} calls of ${unpriced.entrant.id} timed out, were broken off or reported no usage, so max_cost_usd cannot be kept. ` +
    'Resume it to allow a few more, or lift that cap and set max_calls (--no-max-cost --max-calls N).'
  );
}

export function spendersOf(
  state: TournamentState,
  running: readonly MatchState[],
): { entrant: Entrant; spend: Spend }[] {
  const unreported = unreportedOf(state, running);
  return state.entrants.map((entrant) => ({ entrant, spend: spendBy(entrant, unreported) }));
}

/** Drops the matches that the tournament has counted since they were read, so that no spend is counted twice. */
function unreportedOf(state: TournamentState, running: readonly MatchState[]): MatchState[] {
  return running.filter((match) => state.running.some(({ match_id }) => match_id === match.match_id));
}
