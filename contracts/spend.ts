import { z } from 'zod';
import type { Attempt } from './attempt.ts';

/** What some calls cost. Built-in bots and people make no calls. */
export const spendSchema = z.object({
  calls: z.int(),
  known_cost_usd: z.number().describe('The cost of the calls whose cost is known.'),
  unpriced_calls: z
    .int()
    .describe('The calls whose cost is not. While there are any, `known_cost_usd` is a lower bound.'),
});
export type Spend = z.infer<typeof spendSchema>;

export const NO_SPEND: Spend = { calls: 0, known_cost_usd: 0, unpriced_calls: 0 };

export function spendOf({ prompt, cost_usd }: Attempt): Spend {
  return prompt === null
    ? NO_SPEND
    : { calls: 1, known_cost_usd: cost_usd ?? 0, unpriced_calls: Number(cost_usd === null) };
}

/** To a billionth, so that ten times 0.1 reaches a budget of 1. */
export function roundedUsd(usd: number): number {
  return Math.round(usd * 1e9) / 1e9;
}

export function totalSpend(...spends: readonly Spend[]): Spend {
  return spends.reduce(
    (total, spend) => ({
      calls: total.calls + spend.calls,
      known_cost_usd: roundedUsd(total.known_cost_usd + spend.known_cost_usd),
      unpriced_calls: total.unpriced_calls + spend.unpriced_calls,
    }),
    NO_SPEND,
  );
}

/** Null when it is not known in full. */
export function costOf({ known_cost_usd, unpriced_calls }: Spend): number | null {
  return unpriced_calls === 0 ? known_cost_usd : null;
}

/** All that is needed to say what some calls cost. */
export type Cost = Pick<Spend, 'known_cost_usd' | 'unpriced_calls'>;

/** The known part of a cost. Null when that says nothing: some call's cost is unknown, and no other cost anything. */
export function knownCostOf({ known_cost_usd, unpriced_calls }: Cost): number | null {
  return unpriced_calls > 0 && known_cost_usd === 0 ? null : known_cost_usd;
}

/** Whether the true cost may be higher than the known part. */
export function isLowerBound({ unpriced_calls }: Cost): boolean {
  return unpriced_calls > 0;
}

/** "$1.20", "≥ $1.20" or "unknown". `format` writes the amount. */
export function costText(cost: Cost, format: (usd: number) => string = usdText): string {
  const usd = knownCostOf(cost);
  if (usd === null) return 'unknown';
  return isLowerBound(cost) ? `≥ ${format(usd)}` : format(usd);
}

/** Small amounts get more digits, so that none reads as zero. */
export function usdText(usd: number): string {
  if (usd === 0 || usd >= 0.1) return `$${usd.toFixed(2)}`;
  return `$${usd >= 0.0001 ? usd.toFixed(4) : usd.toLocaleString('en', { maximumSignificantDigits: 2 })}`;
}
