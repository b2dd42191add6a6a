import type { AgentRef } from '#contracts';
import { acquirePermit, childController, onAbort } from '#kit';
import type { Runner } from '../../runner.ts';
import { type CallLimit, configIdOf } from '../agent.ts';

/**
 * Waits until a limited agent may be called, and keeps its turn and a slot until `done` aborts. False when
 * the wait was given up. The slot comes second, so that those who wait keep no other agent from playing.
 */
export async function waitForTurn(
  { bus, catalog, slots, stopping }: Runner,
  ref: AgentRef,
  limit: CallLimit,
  done: AbortSignal,
): Promise<boolean> {
  const waiting = childController(done, stopping);
  const line = {
    name: configIdOf(limit.scope, limit.name),
    capacity: (): number => (catalog.limitOf(ref) ?? limit).calls,
  };
  try {
    if (!(await acquirePermit(bus, line, { giveUp: waiting.signal, leave: done }))) return false;
    if (!(await slots.take(waiting.signal))) return false;
    onAbort(done, () => slots.release());
    return true;
  } finally {
    waiting.abort();
  }
}
