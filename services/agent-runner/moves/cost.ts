import type { Agent } from './agent.ts';
import type { Response } from './players/player.ts';

/** What a call cost in dollars; null when that is not known. */
export function costOfCall(
  { kind, pricing }: Pick<Agent, 'kind' | 'pricing'>,
  response: Response,
): number | null {
  if (kind === 'builtin' || response.isUnbilled) return 0;
  return pricing ? pricing.costOf(response) : (response.costUsd ?? null);
}
