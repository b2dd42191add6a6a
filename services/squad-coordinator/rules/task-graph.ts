/** How tasks depend on each other. */
import { type Refusal, refuse } from '#contracts';
import type { TaskRecord } from './records.ts';
import { findTask, labelOf, type Squad } from './squad.ts';

export function dependenciesOf({ tasks }: Squad, { dependsOn }: TaskRecord): TaskRecord[] {
  return tasks.filter(({ taskId }) => dependsOn.includes(taskId));
}

export function blockersOf(squad: Squad, task: TaskRecord): TaskRecord[] {
  return task.dependsOn.length === 0
    ? []
    : dependenciesOf(squad, task).filter(({ status }) => status !== 'completed');
}

/** Maps every task that depends on `task`, directly or not, to the dependency through which it does. */
export function dependentsOf({ tasks }: Squad, task: TaskRecord): Map<TaskRecord, TaskRecord> {
  const reached = new Map<TaskRecord, TaskRecord>();
  const queue = [task];
  for (const through of queue) {
    for (const next of tasks) {
      if (reached.has(next) || !next.dependsOn.includes(through.taskId)) continue;
      reached.set(next, through);
      queue.push(next);
    }
  }
  return reached;
}

/** Why `task` cannot depend on these tasks, or null if it can. `task` is null for a new task. */
export function refusalOfDependencies(
  squad: Squad,
  task: TaskRecord | null,
  dependsOn: readonly string[],
): Refusal | null {
  const dependents = task ? dependentsOf(squad, task) : new Map<TaskRecord, TaskRecord>();
  for (const taskId of dependsOn) {
    const found = findTask(squad, taskId);
    if (!found.ok) return refuse(400, `dependsOn: ${found.problem.detail}`);
    if (found.value.status === 'cancelled') {
      return refuse(400, `dependsOn: task ${labelOf(found.value)} is cancelled, so it will never complete.`);
    }
    if (task && (found.value === task || dependents.has(found.value))) {
      const cycle = [task];
      for (let at: TaskRecord | undefined = found.value; at; at = dependents.get(at)) cycle.push(at);
      const titles = cycle.map(({ title }) => JSON.stringify(title));
      return refuse(400, `dependsOn: that would make a cycle, in which ${titles.join(' needs ')}.`);
    }
  }
  return null;
}
