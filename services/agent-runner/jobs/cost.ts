import type { Agent } from '../agents/agent.ts';
import type { Response } from '../players/player.ts';

const TOKENS_PER_PRICE = 1_000_000;

/** What a call cost in dollars; null when that is not known. */
export function costOfCall(
  { kind, price }: Pick<Agent, 'kind' | 'price'>,
  { tokens, costUsd, isUnbilled }: Response,
): number | null {
  if (kind === 'builtin' || isUnbilled) return 0;
  if (!price) return costUsd ?? null;
  if (price.input === 0 && price.output === 0) return price.call;
  if (!tokens) return null;
  return price.call + (tokens.input * price.input + tokens.output * price.output) / TOKENS_PER_PRICE;
}
