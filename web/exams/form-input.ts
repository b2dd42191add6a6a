/** Parses the forms for a new exam and a new comparison. */
import {
  accept,
  type BudgetedExam,
  type ComparisonRequest,
  MAX_ENTRANTS,
  type Result,
  refuse,
} from '#contracts';
import { FIX_THE_FIELD, readFields, readSettings, tickedAgents } from '../runs/form-input.ts';
import type { Draft } from '../url/search.ts';

export function readExam(draft: Draft, offered: readonly string[]): Result<BudgetedExam> {
  const agents = tickedAgents(draft, offered);
  if (agents.length === 0) return refuse(400, 'Tick one or more agents to see an estimate.');
  if (agents.length > MAX_ENTRANTS) return refuse(400, `An exam takes at most ${MAX_ENTRANTS} agents.`);
  const [values, settings] = [readFields(draft, ['positions']), readSettings(draft)];
  if (!values || !settings) return FIX_THE_FIELD;
  return accept({ agents, ...values, ...bankOptions(draft), ...settings });
}

export function readComparison(draft: Draft, offered: readonly string[]): Result<ComparisonRequest> {
  const [a, b] = [draft.a, draft.b].map((id) => offered.find((each) => each === id));
  if (!a || !b) return refuse(400, 'Choose two agents to see an estimate.');
  if (a === b) return refuse(400, 'An agent cannot be compared with itself. Choose two different agents.');
  const values = readFields(draft, [draft.games ? 'pairs' : 'positions', 'margin']);
  const settings = readSettings(draft);
  if (!values || !settings) return FIX_THE_FIELD;
  const method = draft.games ? { games: true } : bankOptions(draft);
  return accept({ agents: [a, b], ...values, ...method, ...settings });
}

function bankOptions({ bank, fresh }: Draft): Pick<BudgetedExam, 'bank' | 'fresh'> {
  return { bank, fresh: fresh && true };
}
