import type { ToolOutcome, Usage } from '#contracts';
import type { Bus, Span, TraceContext } from '#kit';
import { recordCall } from '../../telemetry.ts';
import type { FilledRole } from '../roles/filled-role.ts';

/** The calls of one turn. The Agent SDK's come through sockets and pipes, so each names the turn as its parent. */
export class TurnTelemetry {
  readonly #bus: Bus;
  readonly #role: FilledRole;
  readonly #turn: TraceContext | undefined;
  readonly #open = new Map<string, { beganAt: number; span: Span | undefined }>();

  constructor(bus: Bus, role: FilledRole) {
    this.#bus = bus;
    this.#role = role;
    this.#turn = bus.tracer?.current();
  }

  beginCall(callId: string): void {
    const attributes = { 'gen_ai.request.model': this.#role.driver.model };
    const span = this.#bus.tracer?.start('model call', { parent: this.#turn, kind: 'client', attributes });
    this.#open.set(callId, { beganAt: performance.now(), span });
  }

  endCall(callId: string, usage: Usage | null): void {
    const call = this.#open.get(callId);
    if (!call) return;
    this.#open.delete(callId);
    if (!usage) call.span?.fail('turned_away');
    recordCall(this.#bus.metrics, call.span, {
      work: 'squad',
      agent: this.#role.role,
      latencyMs: performance.now() - call.beganAt,
      tokens: usage && { input: usage.inputTokens, output: usage.outputTokens },
      costUsd: usage ? usage.costUsd : 0,
    });
    call.span?.end();
  }

  tool(name: string, call: () => Promise<ToolOutcome>): Promise<ToolOutcome> {
    const { tracer } = this.#bus;
    if (!tracer) return call();
    return tracer.span(`tool ${name}`, { parent: this.#turn }, async (span) => {
      const outcome = await call();
      if (outcome.isError) span.fail('tool_error');
      return outcome;
    });
  }
}
