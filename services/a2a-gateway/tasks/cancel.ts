import type { Result } from '#contracts';
import { childController } from '#kit';
import type { Call, Core } from '../core.ts';
import type { TaskRow } from '../store/tables.ts';
import { findTask, isFinal } from './events.ts';
import { followTask } from './follow.ts';

/** On top of a lease, which may have to run out first. */
const MAX_WAIT_MS = 10_000;

/** Raises the flag that the task's driver obeys, whichever replica that is or will be. */
async function flagCancelled({ store, notifications }: Core, taskId: string): Promise<void> {
  await (await store.open())
    .updateTable('tasks')
    .set({ is_cancelled: true })
    .where('id', '=', taskId)
    .execute();
  notifications.say(taskId, 'cancel');
}

/** Gives the task once its work has stopped, or as it stands if that takes too long. */
export async function cancelTask(call: Call, id: string): Promise<Result<TaskRow>> {
  const { core, caller } = call;
  const found = await findTask(await core.store.open(), caller.id, id);
  if (!found.ok || isFinal(found.value.state)) return found;
  await flagCancelled(core, found.value.id);
  const waiting = childController(call.signal);
  const timer = setTimeout(() => waiting.abort(), core.config.AGORA_A2A_LEASE_MS + MAX_WAIT_MS);
  try {
    // No pause answers a cancel.
    for await (const _ of followTask(
      { ...call, signal: waiting.signal },
      found.value,
      Number.POSITIVE_INFINITY,
    ));
  } catch (error) {
    if (!waiting.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
    waiting.abort();
  }
  return findTask(await core.store.open(), caller.id, id);
}
