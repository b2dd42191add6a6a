import type { Trial } from '../../services/agent-runner/trial.ts';
import { diagnosticsText, durationText, inert, truncate } from '../cli/terminal/text.ts';
import type { Finding } from './doctor.ts';
import { runnerEnv } from './environment.ts';
import type { Settings } from './settings.ts';

const MAX_QUOTED_LENGTH = 400;

export type TrialFinding = Finding & Trial;

/** Asks each agent for one move, one after another, so that a local server never has two to answer. */
export async function* tryAgents(
  { env }: Settings,
  ids: readonly string[],
  warn: (notice: string) => void,
): AsyncGenerator<TrialFinding> {
  // Loaded late, since `agora --help` has no use for the runner's code.
  const { agentsToTry, tryAgent } = await import('../../services/agent-runner/trial.ts');
  const agents = await agentsToTry(runnerEnv(env), ids);
  warn(`Asking for one real move from ${agents.map(({ id }) => id).join(', ')}. This may cost money.`);
  for (const agent of agents) {
    const trial = await tryAgent(agent);
    yield {
      subject: agent.id,
      verdict: trial.problem === null ? 'ok' : 'fail',
      detail: detailOf(trial),
      ...trial,
    };
  }
}

function detailOf({ column, problem, attempt }: Trial): string {
  if (!attempt) return problem ?? '';
  const { latency_ms, tokens, cost_usd, model, reply, stderr } = attempt;
  const figures = [
    durationText(latency_ms),
    tokens ? `${tokens.input} tokens in, ${tokens.output} out` : 'tokens unknown',
    cost_usd === null ? 'cost unknown' : `$${Number(cost_usd.toFixed(6))}`,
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
