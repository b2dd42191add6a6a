import { z } from 'zod';
import type { Attempt } from './attempt.ts';

/** What some calls cost. Built-in bots and people make no calls. */
export const spendSchema = z.object({
  calls: z.int(),
  known_cost_usd: z.number().describe('The cost of the calls whose cost is known.'),
  unpriced_calls: z
    .int()
    .describe('The calls whose cost is unknown. If there are any, `known_cost_usd` is a lower bound.'),
  free_calls: z
    .int()
    .optional()
    .describe('The calls known to have cost nothing, such as those that a provider turned away, if any.'),
});
export type Spend = z.infer<typeof spendSchema>;

export const NO_SPEND: Spend = { calls: 0, known_cost_usd: 0, unpriced_calls: 0 };

export function spendOf({ prompt, cost_usd }: Attempt): Spend {
  if (prompt === null) return NO_SPEND;
  const spend = { calls: 1, known_cost_usd: cost_usd ?? 0, unpriced_calls: Number(cost_usd === null) };
  return cost_usd === 0 ? { ...spend, free_calls: 1 } : spend;
}

/** Rounds to a billionth of a dollar, so that ten costs of 0.1 add up to exactly 1. */
export function roundedUsd(usd: number): number {
  return Math.round(usd * 1e9) / 1e9;
}

export function totalSpend(...spends: readonly Spend[]): Spend {
  const sumOf = (figure: keyof Spend): number => spends.reduce((sum, spend) => sum + (spend[figure] ?? 0), 0);
  const free_calls = sumOf('free_calls');
  return {
    calls: sumOf('calls'),
    known_cost_usd: roundedUsd(sumOf('known_cost_usd')),
    unpriced_calls: sumOf('unpriced_calls'),
    ...(free_calls !== 0 && { free_calls }),
  };
}

/** The calls that cost money, or may have. */
export function paidCallsOf({ calls, free_calls = 0 }: Spend): number {
  return calls - free_calls;
}

/** The mean cost of a paid call. Free ones are left out, or a burst of 429s would make a model look cheap. */
export function meanCallUsd(spend: Spend): number | null {
  const priced = paidCallsOf(spend) - spend.unpriced_calls;
  return priced > 0 ? spend.known_cost_usd / priced : null;
}

/** The exact cost, or null if any call's cost is unknown. */
export function costOf({ known_cost_usd, unpriced_calls }: Spend): number | null {
  return unpriced_calls === 0 ? known_cost_usd : null;
}

/** The fields of `Spend` that are needed to show a cost. */
export type Cost = Pick<Spend, 'known_cost_usd' | 'unpriced_calls'>;

/** The known part of a cost. Null if that part is 0 while some call's cost is unknown. */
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

/** Formats dollars. Small amounts get more digits, so that none reads as zero. */
export function usdText(usd: number): string {
  if (usd === 0 || usd >= 0.1) return `$${usd.toFixed(2)}`;
  return `$${usd >= 0.0001 ? usd.toFixed(4) : usd.toLocaleString('en', { maximumSignificantDigits: 2 })}`;
}
