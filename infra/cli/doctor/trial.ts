import { sumBy } from 'es-toolkit';
import type { Tokens } from '#contracts';
import type { RoleTrial, Trial } from '../../../services/agent-runner/admin.ts';
import { runnerEnv } from '../../stack/environment.ts';
import type { Settings } from '../../stack/settings.ts';
import { diagnosticsText, durationText, inert, truncate } from '../terminal/text.ts';
import type { Finding } from './diagnose.ts';

const MAX_QUOTED_LENGTH = 400;

export type TrialFinding = Finding & (Trial | RoleTrial);

const verdictOf = ({ problem }: Trial | RoleTrial): Finding['verdict'] => (problem === null ? 'ok' : 'fail');

/** Tries the agents and roles one at a time, so that a local model server never gets two calls at once. */
export async function* tryAgents(
  { env }: Settings,
  ids: readonly string[],
  warn: (notice: string) => void,
): AsyncGenerator<TrialFinding> {
  // Imported on demand, so that `agora --help` does not load the runner.
  const { tryAgent, tryRole, whatToTry } = await import('../../../services/agent-runner/admin.ts');
  const { agents, roles } = await whatToTry(runnerEnv(env), ids);
  const asked = [
    agents.length > 0 && `one real move from ${agents.map(({ id }) => id).join(', ')}`,
    roles.length > 0 && `a tool call from the squad's ${roles.map(({ role }) => role).join(', ')}`,
  ];
  warn(`Asking for ${asked.filter(Boolean).join(', and ')}. This may cost money.`);
  for (const agent of agents) {
    const trial = await tryAgent(agent);
    yield { subject: agent.id, verdict: verdictOf(trial), detail: detailOf(trial), ...trial };
  }
  for (const role of roles) {
    const trial = await tryRole(role);
    yield { subject: `Role ${role.role}`, verdict: verdictOf(trial), detail: roleDetailOf(trial), ...trial };
  }
}

function roleDetailOf({ model, tool, problem, calls }: RoleTrial): string {
  const outcome = problem === null ? `${model} called ${tool} and took its result` : inert(problem);
  if (calls.length === 0) return outcome;
  const tokens = {
    input: sumBy(calls, (call) => call.inputTokens),
    output: sumBy(calls, (call) => call.outputTokens),
  };
  const costUsd = calls.some((call) => call.costUsd === null)
    ? null
    : sumBy(calls, (call) => call.costUsd ?? 0);
  return `${outcome}${problem === null ? '; ' : '\n'}${usageText(tokens, costUsd)}`;
}

function usageText(tokens: Tokens | null, costUsd: number | null): string {
  const counts = tokens ? `${tokens.input} tokens in, ${tokens.output} out` : 'tokens unknown';
  return `${counts}; ${costUsd === null ? 'cost unknown' : `$${Number(costUsd.toFixed(6))}`}`;
}

function detailOf({ column, problem, attempt }: Trial): string {
  if (!attempt) return problem ?? '';
  const { latency_ms, tokens, cost_usd, model, reply, stderr } = attempt;
  const figures = [
    durationText(latency_ms),
    usageText(tokens, cost_usd),
    ...(model ? [`answered by ${inert(model)}`] : []),
  ].join('; ');
  if (problem === null) {
    const warnings = stderr?.split('\n').filter((line) => line.startsWith('Warning')) ?? [];
    return [`column ${column}; ${figures}`, ...warnings.map(quoted)].join('\n');
  }
  const evidence = [reply && `Reply: ${quoted(reply)}`, stderr && `Diagnostics:\n${diagnosticsText(stderr)}`];
  return [problem, ...evidence.filter(Boolean), figures].join('\n');
}

function quoted(text: string): string {
  return truncate(inert(text), MAX_QUOTED_LENGTH);
}
