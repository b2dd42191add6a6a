import { healthRequest, type Refusal, type Result, refuse, type ServiceName } from '#contracts';
import { ask, BRIEF_RETRY_MS, RETRY_FOREVER, retry } from '#kit';
import { textAndData } from './parts.ts';
import type { Run } from './run.ts';

/**
 * Starts a task's match or mission. A request that got no answer may still be carried out, long after, and the
 * work would then run with nobody to follow or stop it. So a task gives up, or heeds a cancel, only before it has
 * asked or once it has the answer.
 */
export async function startWork<Value>(
  { bus, task, stop }: Run,
  service: ServiceName,
  start: () => Promise<Result<Value>>,
): Promise<Result<Value>> {
  if (task.memory === null) {
    const present = await retry(BRIEF_RETRY_MS, stop, async () => {
      const health = await ask(bus, healthRequest(service), null);
      return health.ok && health.value
        ? refuse(503, `The ${service} service is not ready. ${health.value}`)
        : health;
    });
    if (!present.ok) return present;
    await task.report({ memory: { hasAsked: true } });
  }
  return retry(RETRY_FOREVER, task.lost, start);
}

/** It was stopped before it had asked for anything, and so has nothing to see through. */
export function isStoppedBeforeStart({ task, stop }: Run): boolean {
  return stop.aborted && task.memory === null;
}

/** Ends a task: `rejected` if it asked for what cannot be had, and `failed` if the fault is ours or work had begun. */
export async function giveUp({ task, stop }: Run, { problem }: Refusal, hasBegun = false): Promise<void> {
  if (stop.aborted) return;
  const { status, detail } = problem;
  const state = status < 500 && !hasBegun ? 'rejected' : 'failed';
  await task.report({ state, parts: textAndData(detail, { error: detail, status }) });
}
