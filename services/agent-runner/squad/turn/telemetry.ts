/** Spans and metrics of a turn's calls. The SDK's calls arrive with no active span, so `parent` is passed in. */
import type { ToolOutcome, Usage } from '#contracts';
import type { Bus, TraceContext } from '#kit';
import { recordCall } from '../../telemetry.ts';
import type { FilledRole } from '../roles/filled-role.ts';

/** Starts timing a model call, and returns the function that records its end. */
export function traceModelCall(
  { tracer, metrics }: Bus,
  parent: TraceContext | undefined,
  { role, driver }: FilledRole,
): (usage: Usage | null) => void {
  const attributes = { 'gen_ai.request.model': driver.model };
  const span = tracer?.start('model call', { parent, kind: 'client', attributes });
  const beganAt = performance.now();
  return (usage) => {
    if (!usage) span?.fail('turned_away');
    recordCall(metrics, span, {
      work: 'squad',
      agent: role,
      latencyMs: performance.now() - beganAt,
      tokens: usage && { input: usage.inputTokens, output: usage.outputTokens },
      costUsd: usage ? usage.costUsd : 0,
    });
    span?.end();
  };
}

export function traceToolCall(
  { tracer }: Bus,
  parent: TraceContext | undefined,
  name: string,
  call: () => Promise<ToolOutcome>,
): Promise<ToolOutcome> {
  if (!tracer) return call();
  return tracer.span(`tool ${name}`, { parent }, async (span) => {
    const outcome = await call();
    if (outcome.isError) span.fail('tool_error');
    return outcome;
  });
}
