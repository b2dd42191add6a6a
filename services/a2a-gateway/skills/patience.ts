import { healthRequest, type Refusal, type Result, refuse, type ServiceName } from '#contracts';
import { ask, pause } from '#kit';
import { told } from './parts.ts';
import type { Run } from './run.ts';

const RETRY_AFTER_MS = 400;
/** Long enough for a service to restart, where a caller is waiting for the outcome. */
export const BRIEFLY_MS = 3000;
export const FOR_GOOD = Number.POSITIVE_INFINITY;

/** Tries again while a service is away, for at most this long or until the signal aborts. */
export async function patiently<Value>(
  forMs: number,
  signal: AbortSignal,
  attempt: () => Promise<Result<Value>>,
): Promise<Result<Value>> {
  let giveUpAt: number | undefined;
  for (;;) {
    const result = await attempt();
    giveUpAt ??= Date.now() + forMs;
    const isAway = !result.ok && result.problem.status === 503 && !result.problem.limit;
    if (!isAway || Date.now() >= giveUpAt) return result;
    await pause(RETRY_AFTER_MS, signal);
    if (signal.aborted) return result;
  }
}

/**
 * Starts a task's match or mission. A request that got no answer may still be carried out, long after, and the
 * work would then run with nobody to follow or stop it. So a task gives up, or heeds a cancel, only before it has
 * asked or once it has the answer.
 */
export async function begin<Value>(
  { bus, task, stop }: Run,
  service: ServiceName,
  start: () => Promise<Result<Value>>,
): Promise<Result<Value>> {
  if (task.memory === null) {
    const present = await patiently(BRIEFLY_MS, stop, async () => {
      const health = await ask(bus, healthRequest(service), null);
      return health.ok && health.value
        ? refuse(503, `The ${service} service is not ready. ${health.value}`)
        : health;
    });
    if (!present.ok) return present;
    await task.report({ memory: { hasAsked: true } });
  }
  return patiently(FOR_GOOD, task.lost, start);
}

/** It was stopped before it had asked for anything, and so has nothing to see through. */
export function isStoppedUnbegun({ task, stop }: Run): boolean {
  return stop.aborted && task.memory === null;
}

/** Ends a task: `rejected` if it asked for what cannot be had, and `failed` if the fault is ours or work had begun. */
export async function giveUp({ task, stop }: Run, { problem }: Refusal, hasBegun = false): Promise<void> {
  if (stop.aborted) return;
  const { status, detail } = problem;
  const state = status < 500 && !hasBegun ? 'rejected' : 'failed';
  await task.report({ state, parts: told(detail, { error: detail, status }) });
}
