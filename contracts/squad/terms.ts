/** What a mission requires of its models. The coordinator checks this up front, and the runner before each turn. */
import { z } from 'zod';
import type { RoleOffer } from '../agents/roles.ts';
import { type Refusal, refuse } from '../bus/problem.ts';

export const missionTermsSchema = z.object({
  isOutside: z
    .boolean()
    .describe(
      'An outside caller started the mission, so it gets no shell, no subscription, and only the MCP servers that allow it.',
    ),
  needsPrice: z.boolean().describe('The user set a budget in dollars, so every model needs a price.'),
});
export type MissionTerms = z.infer<typeof missionTermsSchema>;

type Offer = Pick<RoleOffer, 'role' | 'model' | 'hasPrice' | 'usesSubscription'>;

/** A refusal if any of the offered models may not work on a mission with these terms, or else null. */
export function refusalOfOffers(
  { isOutside, needsPrice }: MissionTerms,
  offers: readonly Offer[],
): Refusal | null {
  const subscribed = isOutside ? offers.filter(({ usesSubscription }) => usesSubscription) : [];
  if (subscribed.length > 0) {
    return refuse(
      403,
      `An outside caller's mission may not run on the operator's subscription token, which is used for ${named(subscribed)}. The operator can set an API key, such as ANTHROPIC_API_KEY, in its place.`,
    );
  }
  const unpriced = needsPrice ? offers.filter(({ hasPrice }) => !hasPrice) : [];
  if (unpriced.length === 0) return null;
  return refuse(
    400,
    `A budget in dollars (maxBudgetUsd) needs a price for ${named(unpriced)}. In agora.yaml, add "price: { input: 3, output: 15 }" (dollars for a million tokens), or "price: { call: 0 }" if it is free. A mission with no budget needs no price: maxTokens limits it.`,
  );
}

/** Lists the models with their roles, such as `"qwen3" (writer, analyst)`. */
function named(offers: readonly Offer[]): string {
  const rolesOn = (model: string): string =>
    [...new Set(offers.filter((offer) => offer.model === model).map(({ role }) => role))].join(', ');
  return [...new Set(offers.map(({ model }) => model))]
    .map((model) => `"${model}" (${rolesOn(model)})`)
    .join(' and ');
}
