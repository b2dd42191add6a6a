/** What a mission, or one of its agents, has used. */
import { z } from 'zod';
import type { Cost } from '../agents/spend.ts';

/** The optional counts are missing from records that were stored before those counts existed. */
export const spendingSchema = z.object({
  spentUsd: z.number().describe('The cost of the calls whose cost is known.'),
  unpricedCalls: z
    .int()
    .optional()
    .describe(
      'Calls with no price, or lost before they reported one. While there are any, spentUsd is a lower bound.',
    ),
  tokensUsed: z.int().describe('In and out, cached input and reasoning included.'),
  cachedInputTokens: z
    .int()
    .optional()
    .describe("The part of tokensUsed that was read from a provider's cache."),
  cacheWriteTokens: z.int().optional().describe("The part that was written to a provider's cache."),
  reasoningTokens: z.int().optional().describe('The part that was reasoning.'),
});
export type Spending = z.infer<typeof spendingSchema>;

export const NO_SPENDING: Spending = {
  spentUsd: 0,
  unpricedCalls: 0,
  tokensUsed: 0,
  cachedInputTokens: 0,
  cacheWriteTokens: 0,
  reasoningTokens: 0,
};

/** Converts spending to a `Cost`. Without `unpricedCalls`, any caveat on the mission marks the cost as a lower bound. */
export function costOfSpending(
  { spentUsd, unpricedCalls }: Spending,
  mission: { caveats: readonly string[] },
): Cost {
  return { known_cost_usd: spentUsd, unpriced_calls: unpricedCalls ?? mission.caveats.length };
}

/** Such as ["600 read from the cache", "40 of reasoning"]. It leaves out the parts that are zero. */
export function tokenParts({ cachedInputTokens, cacheWriteTokens, reasoningTokens }: Spending): string[] {
  const parts = {
    'read from the cache': cachedInputTokens,
    'written to the cache': cacheWriteTokens,
    'of reasoning': reasoningTokens,
  };
  return Object.entries(parts).flatMap(([what, count]) =>
    count ? `${count.toLocaleString('en')} ${what}` : [],
  );
}
