import { sumBy } from 'es-toolkit';
import { counted, countedCostOf, paidCallsOf, roundedUsd, totalSpend, usdText } from '#contracts';
import type { Study } from './study.ts';

/** Under max_cost_usd, an agent may make this many calls of unknown cost, plus the fraction below of its paid calls. */
const UNPRICED_CALLS_ALLOWED = 3;
const UNPRICED_FRACTION_ALLOWED = 0.05;

/** How many more dollars `max_cost_usd` allows, before the calls under way are counted. */
export function usdLeftOf(study: Study): number {
  return roundedUsd((study.max_cost_usd ?? Infinity) - countedCostOf(study, []));
}

/** How many more calls `max_calls` allows, before the calls under way are counted. */
export function callsLeftOf({ max_calls, entrants }: Study): number {
  return (max_calls ?? Infinity) - sumBy(entrants, ({ spend }) => spend.calls);
}

/** Why the caps allow no further call, or null if they do. */
export function capReached(study: Study): string | null {
  const { max_cost_usd, max_calls, entrants } = study;
  const { known_cost_usd, unpriced_calls } = totalSpend(...entrants.map(({ spend }) => spend));
  if (callsLeftOf(study) <= 0) {
    return `It has reached its max_calls of ${max_calls}. Resume it with a higher one.`;
  }
  if (max_cost_usd === null) return null;
  if (usdLeftOf(study) <= 0) {
    const countedUsd = countedCostOf(study, []);
    const unknown = `${counted(unpriced_calls, 'call')} of unknown cost`;
    const account = `${usdText(known_cost_usd)} is known to be spent, and an estimated ${usdText(countedUsd - known_cost_usd)} on ${unknown}`;
    return known_cost_usd >= roundedUsd(max_cost_usd)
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
