import type { Refusal, Result } from '#contracts';
import { pause } from '#kit';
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

/** Ends a task: `rejected` if it asked for what cannot be had, and `failed` if the fault is ours or work had begun. */
export async function giveUp({ task, stop }: Run, { problem }: Refusal, hasBegun = false): Promise<void> {
  if (stop.aborted) return;
  const { status, detail } = problem;
  const state = status < 500 && !hasBegun ? 'rejected' : 'failed';
  await task.report({ state, parts: told(detail, { error: detail, status }) });
}
