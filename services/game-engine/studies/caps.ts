import { counted, countedCostOf, paidCallsOf, totalSpend, usdText } from '#contracts';
import type { Study } from './study.ts';

/** Under max_cost_usd, an agent may make this many calls of unknown cost, plus the fraction below of its paid calls. */
const UNPRICED_CALLS_ALLOWED = 3;
const UNPRICED_FRACTION_ALLOWED = 0.05;

/** Why the caps allow no further call, or null if they do. */
export function capReached(study: Study): string | null {
  const { max_cost_usd, max_calls, entrants } = study;
  const { calls, known_cost_usd, unpriced_calls } = totalSpend(...entrants.map(({ spend }) => spend));
  if (max_calls !== null && calls >= max_calls) {
    return `It has reached its max_calls of ${max_calls}. Resume it with a higher one.`;
  }
  if (max_cost_usd === null) return null;
  const countedUsd = countedCostOf(study, []);
  if (countedUsd >= max_cost_usd) {
    const unknown = `${counted(unpriced_calls, 'call')} of unknown cost`;
    const account = `${usdText(known_cost_usd)} is known to be spent, and an estimated ${usdText(countedUsd - known_cost_usd)} on ${unknown}`;
    return known_cost_usd >= max_cost_usd
      ? `It has reached its max_cost_usd of ${max_cost_usd}. Resume it with a higher one.`
      : `It may have reached its max_cost_usd of ${max_cost_usd}: ${account}. Resume it with a higher one.`;
  }
  const unpriced = entrants.find(
    ({ spend, excused_calls }) =>
      spend.unpriced_calls - excused_calls >
      UNPRICED_CALLS_ALLOWED + UNPRICED_FRACTION_ALLOWED * paidCallsOf(spend),
  );
  if (!unpriced) return null;
  return (
    `${unpriced.spend.unpriced_calls} calls of ${unpriced.id} timed out, were broken off or reported no usage, so max_cost_usd cannot be kept. ` +
    'Resume it to allow a few more, or lift that cap and set max_calls (--no-max-cost --max-calls N).'
  );
}
