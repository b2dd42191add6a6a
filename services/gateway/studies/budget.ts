/** Sizes a tournament or an exam to a budget. */
import {
  accept,
  counted,
  type Estimate,
  priceNeeded,
  type Result,
  refuse,
  roundedUsd,
  usdText,
} from '#contracts';

/** The sizes that a run may have. */
export interface SizeRange {
  unit: 'pair' | 'position';
  /** A smaller run would say too little to be worth its cost. */
  least: number;
  most: number;
  /** The size that the request gave, if any. */
  given: number | undefined;
}

/** The largest size whose estimate fits the budget, or why there is none. The estimate must not fall as the size grows. */
export function sizeToBudget(
  budgetUsd: number,
  { unit, least, most, given }: SizeRange,
  estimateAt: (size: number) => Estimate,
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
    if (costAt(middle) <= budgetUsd) low = middle;
    else high = middle - 1;
  }
  return accept(low);
}

/** The cap of a run with a budget. */
export function capOf(budgetUsd: number, maxCostUsd: number | null | undefined): number {
  return Math.min(budgetUsd, maxCostUsd ?? Infinity);
}
