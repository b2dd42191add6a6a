/** A runner's metrics and spans. Spend is counted here, not from events, to include calls that led to no move. */
import type { AgentAnswer, MoveJob, RunnerLoad, Tokens } from '#contracts';
import { type Bus, type Metrics, metric, type Span, type TakenJob } from '#kit';
import type { Agent } from './moves/agent.ts';

const CALLS = metric('call_seconds', 'Calls to agents and models.', 'work', 'agent');
const SPEND = metric('spend_usd_total', 'What the calls cost, as far as it is known.', 'work', 'agent');
const UNPRICED = metric('unpriced_calls_total', 'Calls whose cost is not known.', 'work', 'agent');
const INPUT = metric('input_tokens_total', 'Tokens sent.', 'work', 'agent');
const OUTPUT = metric('output_tokens_total', 'Tokens received.', 'work', 'agent');
const SLOTS = metric('runner_slots', "A runner's slots.", 'state');

export interface PaidCall {
  work: 'match' | 'squad';
  /** The agent's id, or the role for a squad's call. */
  agent: string;
  latencyMs: number;
  tokens: Tokens | null;
  costUsd: number | null;
}

export function watchSlots(metrics: Metrics, load: () => RunnerLoad): void {
  metrics.gauge(SLOTS, () => {
    const { slots, busy } = load();
    return [
      [['busy'], busy],
      [['free'], slots - busy],
    ];
  });
}

export function recordCall(
  metrics: Metrics,
  span: Span | undefined,
  { work, agent, latencyMs, tokens, costUsd }: PaidCall,
): void {
  const labels = [work, agent] as const;
  metrics.time(CALLS, labels, latencyMs);
  metrics.count(SPEND, labels, costUsd ?? 0);
  metrics.count(UNPRICED, labels, Number(costUsd === null));
  metrics.count(INPUT, labels, tokens?.input ?? 0);
  metrics.count(OUTPUT, labels, tokens?.output ?? 0);
  span?.note({
    'gen_ai.usage.input_tokens': tokens?.input,
    'gen_ai.usage.output_tokens': tokens?.output,
    'agora.cost_usd': costUsd ?? undefined,
  });
}

/** Runs `call` in a span, and records its latency, tokens and cost. Not used for built-in bots. */
export async function observeCall(
  { metrics, tracer }: Bus,
  agent: Agent,
  call: () => Promise<AgentAnswer>,
): Promise<AgentAnswer> {
  const attributes = { 'agora.agent': agent.id, 'agora.agent.kind': agent.kind };
  const span = tracer?.start('model call', { kind: 'client', attributes });
  try {
    const answer = await call();
    const { latency_ms: latencyMs, tokens, cost_usd: costUsd } = answer.attempt;
    recordCall(metrics, span, { work: 'match', agent: agent.id, latencyMs, tokens, costUsd });
    if (answer.reading && 'fault' in answer.reading) span?.fail(answer.reading.fault.kind);
    return answer;
  } finally {
    span?.end();
  }
}

export function traceMove(
  { tracer }: Bus,
  { job, trace }: TakenJob<MoveJob>,
  work: () => Promise<void>,
): Promise<void> {
  if (!tracer) return work();
  const attributes = {
    [`agora.${job.origin.kind}.id`]: job.origin.id,
    'agora.ply': job.question.moves.length,
  };
  return tracer.span('make move', { parent: trace ?? null, kind: 'consumer', attributes }, work);
}
