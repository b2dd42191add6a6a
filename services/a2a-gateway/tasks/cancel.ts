import type { Result } from '#contracts';
import { timeoutController } from '#kit';
import type { Call } from '../core.ts';
import type { TaskRow } from '../store/tables.ts';
import { findTask, isFinal, updateTask } from './events.ts';
import { followTask } from './follow.ts';

/** How long a cancel waits for the work to stop, on top of AGORA_A2A_LEASE_MS, since a dead replica's lease must expire. */
const MAX_WAIT_MS = 10_000;

/** Cancels a task, and returns it once its work has stopped or the wait has timed out. */
export async function cancelTask(call: Call, id: string): Promise<Result<TaskRow>> {
  const { core, caller } = call;
  const db = await core.store.open();
  const found = await findTask(db, caller.id, id);
  if (!found.ok || isFinal(found.value.state)) return found;
  // The flag is stored, so that whichever replica executes the task, now or later, sees it.
  await updateTask(db, found.value.id, { is_cancelled: true });
  core.notifications.notify(found.value.id, 'cancel');
  const waiting = timeoutController(core.config.AGORA_A2A_LEASE_MS + MAX_WAIT_MS, call.signal);
  try {
    // Only a final state ends this wait: an infinite `messageSeq` skips every input-required state.
    for await (const _ of followTask({ ...call, signal: waiting.signal }, found.value, Infinity));
  } catch (error) {
    if (!waiting.signal.aborted) throw error;
  } finally {
    waiting.abort();
  }
  return findTask(db, caller.id, id);
}
