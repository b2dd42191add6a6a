import { healthRequest, type Refusal, type Result, refuse, type ServiceName } from '#contracts';
import { ask, BRIEF_RETRY_MS, RETRY_FOREVER, retry } from '#kit';
import { textAndData } from './parts.ts';
import type { Run } from './run.ts';

/**
 * Starts a task's match or mission. An unanswered request may still be carried out much later, and the work would then
 * run unsupervised. So a task may fail or be cancelled only before it sends the request, or after the answer.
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

/** Whether the task was stopped before it asked to start any work, so that there is nothing to cancel. */
export function isStoppedBeforeStart({ task, stop }: Run): boolean {
  return stop.aborted && task.memory === null;
}

/** Ends a task as `rejected` if its request was refused, or as `failed` after a server error or once work has begun. */
export async function giveUp({ task, stop }: Run, { problem }: Refusal, hasBegun = false): Promise<void> {
  if (stop.aborted) return;
  const { status, detail } = problem;
  const state = status < 500 && !hasBegun ? 'rejected' : 'failed';
  await task.report({ state, parts: textAndData(detail, { error: detail, status }) });
}
