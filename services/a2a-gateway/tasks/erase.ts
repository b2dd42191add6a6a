/**
 * Erases the content of a deleted mission's task. The row stays, so that waiting clients get a final state and the
 * task's context is still recognised as a mission's.
 */
import { accept, type Result, refuse } from '#contracts';
import type { Core } from '../core.ts';
import { appendEvents, isFinal, lockTask, statusEvent, updateTask } from './events.ts';

export async function eraseMissionTask({ store, notifications }: Core, id: string): Promise<Result<null>> {
  const problem = await store.check();
  if (problem) return refuse(503, problem);
  await store.transact(async (db) => {
    const task = await lockTask(db, id);
    if (task?.skill !== 'mission') return;
    const opening = { ...task.opening, request: { skill: 'mission' } };
    await db.deleteFrom('task_events').where('task_id', '=', id).execute();
    // The new epoch stops a replica that is still executing the task from writing to it.
    await updateTask(db, id, { opening: JSON.stringify(opening), memory: 'null', epoch: task.epoch + 1 });
    const state = isFinal(task.state) ? task.state : 'canceled';
    await appendEvents(db, task, [
      statusEvent(task, state, [{ kind: 'text', text: 'The mission was deleted.' }]),
    ]);
  });
  notifications.notify(id, 'report');
  return accept(null);
}
