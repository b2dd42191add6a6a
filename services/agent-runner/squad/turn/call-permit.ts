import { acquirePermit, onAbort, refusalWhenBusDown } from '#kit';
import { type CallLimit, configIdOf } from '../../moves/agent.ts';
import type { Runner } from '../../runner.ts';

/**
 * Waits for a permit under the model's concurrency limit and for one of the runner's slots, and holds both until
 * `leave` aborts. Matches queue for the same permits, so a match waits for one call and never for a whole turn.
 * Returns false if `giveUp` aborts first.
 */
export async function takeCallPermit(
  { bus, slots }: Runner,
  limit: CallLimit | null,
  signals: { giveUp: AbortSignal; leave: AbortSignal },
): Promise<boolean> {
  if (signals.giveUp.aborted) return false;
  if (limit) {
    const semaphore = { name: configIdOf(limit.scope, limit.name), capacity: (): number => limit.calls };
    const isAcquired = await acquirePermit(bus, semaphore, signals).catch((error: unknown) =>
      refusalWhenBusDown(error) ? false : Promise.reject(error),
    );
    if (!isAcquired) return false;
  }
  if (!(await slots.take(signals.giveUp))) return false;
  onAbort(signals.leave, () => slots.release());
  return true;
}
