/** Sizes a tournament or an exam to a budget. */
import {
  accept,
  counted,
  type Estimate,
  priceNeeded,
  type Result,
  type RosterEntry,
  refuse,
  roundedUsd,
  usdText,
} from '#contracts';

/** A run that is estimated at its whole budget would pause at the cap, just before its end, about half of the time. */
const RESERVE_FOR_TOKENS = 0.1;

/** The share of a budget to leave out of the sizing, because a model's tokens vary from call to call. */
export function reserveFor(agents: readonly Pick<RosterEntry, 'kind' | 'price'>[]): number {
  const isCostFixed = agents.every(
    ({ kind, price }) => kind === 'builtin' || (price && !price.input && !price.output),
  );
  return isCostFixed ? 0 : RESERVE_FOR_TOKENS;
}

/** The sizes that a run may have. */
export interface SizeRange {
  unit: 'pair' | 'position';
  /** A smaller run would say too little to be worth its cost. */
  least: number;
  most: number;
  /** The size that the request gave, if any. */
  given: number | undefined;
}

/** The largest size whose estimate fits the budget less its `reserve`, or why there is none. The estimate must not fall as the size grows. */
export function sizeToBudget(
  budgetUsd: number,
  { unit, least, most, given }: SizeRange,
  estimateAt: (size: number) => Estimate,
  reserve = 0,
): Result<number> {
  let high = given ?? most;
  const largest = estimateAt(high);
  const unknown = largest.agents.filter(({ cost_usd }) => cost_usd === null).map(({ agent }) => agent);
  if (unknown.length > 0) return refuse(400, priceNeeded('A budget', unknown));
  if (largest.cost_usd === 0 && given === undefined)
    return refuse(
      400,
      `These agents cost nothing, so a budget cannot size the run. Give the number of ${unit}s.`,
    );

  const costAt = (size: number): number => roundedUsd(estimateAt(size).cost_usd ?? Infinity);
  let low = Math.min(least, high);
  const leastUsd = costAt(low);
  if (leastUsd > budgetUsd) {
    return refuse(
      400,
      `A budget of ${usdText(budgetUsd)} is too small: the smallest useful run has ${counted(low, unit)}, and is estimated at ${usdText(leastUsd)}. Raise the budget, or leave out an agent.`,
    );
  }
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (costAt(middle) <= budgetUsd * (1 - reserve)) low = middle;
    else high = middle - 1;
  }
  return accept(low);
}

/** The cap of a run with a budget. */
export function capOf(budgetUsd: number, maxCostUsd: number | null | undefined): number {
  return Math.min(budgetUsd, maxCostUsd ?? Infinity);
}
