import { type Entrant, type MatchState, type Spend, spendBy, type TournamentState } from '#contracts';

/** Under a cap on cost, an agent may make this many calls of unknown cost, and this share of all its calls more. */
const UNPRICED_CALLS_ALLOWED = 3;
const UNPRICED_SHARE_ALLOWED = 0.05;

/** Says why the caps allow no further call, with what the running matches have spent; null when they do. */
export function capReached(state: TournamentState, running: readonly MatchState[]): string | null {
  const { max_cost_usd, max_calls } = state;
  const spenders = spendersOf(state, running);
  const sumOf = (figure: (spend: Spend) => number): number =>
    spenders.reduce((sum, { spend }) => sum + figure(spend), 0);
  if (max_calls !== null && sumOf(({ calls }) => calls) >= max_calls) {
    return `It has reached its max_calls of ${max_calls}. Resume it with a higher one.`;
  }
  if (max_cost_usd === null) return null;
  // The margin is for sums of fractions, so that ten times 0.1 reaches 1.
  if (sumOf(likelyCostOf) >= max_cost_usd - 1e-9) {
    const unknown =
      sumOf(({ unpriced_calls }) => unpriced_calls) > 0
        ? ', counting calls of unknown cost at the average'
        : '';
    return `It has reached its max_cost_usd of ${max_cost_usd}${unknown}. Resume it with a higher one.`;
  }
  const blind = spenders.find(
    ({ entrant, spend }) =>
      spend.unpriced_calls - entrant.excused_calls >
      UNPRICED_CALLS_ALLOWED + UNPRICED_SHARE_ALLOWED * spend.calls,
  );
  if (!blind) return null;
  return (
    `${blind.spend.unpriced_calls} calls of ${blind.entrant.id} timed out or reported no usage, so max_cost_usd cannot be kept. ` +
    'Resume it to allow a few more, or lift that cap and set max_calls (--no-max-cost --max-calls N).'
  );
}

export function spendersOf(
  state: TournamentState,
  running: readonly MatchState[],
): { entrant: Entrant; spend: Spend }[] {
  // A match that was reported since it was read is in the entrants' spend already.
  const unreported = running.filter((match) =>
    state.running.some(({ match_id }) => match_id === match.match_id),
  );
  return state.entrants.map((entrant) => ({ entrant, spend: spendBy(entrant, unreported) }));
}

function likelyCostOf({ calls, unpriced_calls, known_cost_usd }: Spend): number {
  return calls > unpriced_calls ? (known_cost_usd * calls) / (calls - unpriced_calls) : 0;
}
