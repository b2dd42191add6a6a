/** The tools with which any agent reads tasks, and claims, completes or fails its own. */
import { accept, type Result, type StatusChange } from '#contracts';

import { openFirst } from '../rules/packet.ts';
import type { AgentRecord, TaskRecord } from '../rules/records.ts';
import { findTask, isDefault, nameOf, openTasksOf, type Squad } from '../rules/squad.ts';
import { assignTask, changeStatus } from '../rules/tasks.ts';
import { confirmReads } from '../store/inbox.ts';
import type { Transaction } from '../store/missions.ts';
import { type Actions, listPage, pageOf, type ToolResult } from './tool.ts';

export const TASK_ACTIONS: Actions<'listTasks' | 'getTask' | 'claimTask' | 'completeTask' | 'failTask'> = {
  listTasks({ squad }, _agent, { offset }): Result<ToolResult> {
    const outlines = openFirst(squad.tasks).map((task) => outlineOf(squad, task));
    const { items: tasks, nextOffset } = listPage(outlines, offset);
    const note = isDefault(squad) ? 'In this mission, tasks that have ended may be left out.' : undefined;
    return accept({
      answer: { count: outlines.length, tasks, nextOffset, note },
      summary: 'Listed the tasks',
    });
  },

  async getTask({ db, session, squad }, agent, { taskId, offset = 0 }): Promise<Result<ToolResult>> {
    const found = findTask(squad, taskId);
    if (!found.ok) return found;
    const task = found.value;
    if (offset === 0 && task.assignedTo === agent.agentId) task.seenVersion = task.version;
    const whole = (await db.tasks.findOne({ taskId }, { session }))?.result ?? null;
    const { text, ...rest } = pageOf(whole ?? '', offset);
    const description = offset === 0 ? task.description : undefined;
    return accept({
      answer: { ...outlineOf(squad, task), description, result: whole && text, ...rest },
      summary: `Read ${JSON.stringify(task.title)}`,
    });
  },

  claimTask({ squad }, agent, { taskId }): Result<ToolResult> {
    const found = findTask(squad, taskId);
    if (!found.ok) return found;
    const task = found.value;
    const isOwn = openTasksOf(squad, agent).includes(task);
    const assigned = isOwn ? accept(null) : assignTask(squad, agent, task, agent);
    if (!assigned.ok) return assigned;
    task.seenVersion = task.version;
    task.isBriefed = true;
    const begun = begin(squad, agent, task);
    if (!begun.ok) return begun;
    const answer = { ...outlineOf(squad, task), description: task.description };
    return accept({ answer, summary: `Claimed ${JSON.stringify(task.title)}`, hasEffect: true });
  },

  completeTask: (tx, agent, { taskId, ...change }) =>
    close(tx, agent, taskId, { ...change, status: 'completed' }),

  failTask: (tx, agent, { taskId, reason: result, version }) =>
    close(tx, agent, taskId, { status: 'failed', result, version }),
};

function begin(squad: Squad, agent: AgentRecord, task: TaskRecord): Result<null> {
  return task.status === 'assigned'
    ? changeStatus(squad, agent, task, { status: 'in_progress' })
    : accept(null);
}

async function close(
  tx: Transaction,
  agent: AgentRecord,
  taskId: string,
  change: StatusChange,
): Promise<Result<ToolResult>> {
  const { squad } = tx;
  const found = findTask(squad, taskId);
  if (!found.ok) return found;
  const task = found.value;
  const begun = change.status === 'completed' ? begin(squad, agent, task) : accept(null);
  const changed = begun.ok ? changeStatus(squad, agent, task, change) : begun;
  if (!changed.ok) return changed;
  if (agent.outside) await confirmReads(tx, agent);
  const endsTurn = agent.type === 'specialist';
  // A Specialist with another task gets another turn, whose context packet shows that task in full.
  if (endsTurn && openTasksOf(squad, agent).some(({ isBriefed }) => isBriefed)) agent.hasMoreToDo = true;
  return accept({
    answer: { success: true },
    summary: `${change.status === 'completed' ? 'Completed' : 'Gave up'} ${JSON.stringify(task.title)}`,
    hasEffect: true,
    endsTurn,
  });
}

function outlineOf(squad: Squad, task: TaskRecord): object {
  const { taskId, title, status, assignedTo, dependsOn, version, goalVersion } = task;
  const writtenForEarlierGoal = goalVersion < squad.mission.goalVersion || undefined;
  const assignee = assignedTo && nameOf(squad, assignedTo);
  return { taskId, title, status, assignedTo: assignee, dependsOn, version, writtenForEarlierGoal };
}
