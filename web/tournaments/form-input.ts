/** Parses the new-tournament form. */
import { accept, type BudgetedTournament, MAX_ENTRANTS, type Result, refuse } from '#contracts';
import { DEFAULT_PAIRS, FIX_THE_FIELD, readFields, readSettings, tickedAgents } from '../runs/form-input.ts';
import type { Draft } from '../url/search.ts';

/** The ticked agents that can play. In a gauntlet, the challenger comes first. */
export function entrantsOf(draft: Draft, offered: readonly string[]): string[] {
  const challenger = draft.format === 'gauntlet' ? draft.challenger : undefined;
  return tickedAgents(draft, offered).toSorted((a, b) => Number(b === challenger) - Number(a === challenger));
}

export function readRequest(draft: Draft, offered: readonly string[]): Result<BudgetedTournament> {
  const agents = entrantsOf(draft, offered);
  if (agents.length < 2) return refuse(400, 'Tick two or more agents to see an estimate.');
  if (agents.length > MAX_ENTRANTS) return refuse(400, `A tournament takes at most ${MAX_ENTRANTS} agents.`);
  const [values, settings] = [readFields(draft, ['pairs']), readSettings(draft)];
  if (!values || !settings) return FIX_THE_FIELD;
  return accept({
    agents,
    format: draft.format ?? 'round_robin',
    pairs: values.pairs ?? (settings.budget_usd ? undefined : DEFAULT_PAIRS),
    ...settings,
  });
}
