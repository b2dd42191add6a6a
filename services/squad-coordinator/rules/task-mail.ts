/** The mail that a change to a task causes. The task's id is the id of its mail thread. */
import { COORDINATOR, excerpt, USER } from '#contracts';
import { post } from './mail.ts';
import type { AgentRecord, TaskRecord } from './records.ts';
import { agentById, isLive, labelOf, listed, type Squad } from './squad.ts';
import { dependentsOf } from './task-graph.ts';

/** The most characters of a task's result that its report mail carries, so that long results cannot fill a context. */
const MAX_MAILED_RESULT_CHARS = 2000;

/** Who gets the reports on a task: its creator while that agent is live, or else the Director, or else the user. */
export function supervisorOf(squad: Squad, task: TaskRecord): string {
  const creator = agentById(squad, task.createdBy);
  return (creator && isLive(creator) ? creator.agentId : squad.mission.directorId) ?? USER;
}

export function brief(squad: Squad, task: TaskRecord, assignee: AgentRecord): void {
  const { taskId, version, title, description, dependsOn } = task;
  const isRewritten = task.seenVersion < version;
  const inputs =
    dependsOn.length > 0 ? `It builds on these, whose results getTask gives: ${listed(dependsOn)}.` : '';
  task.isBriefed = true;
  post(squad, {
    fromAgent: task.createdBy,
    toAgent: assignee.agentId,
    type: 'task',
    priority: isRewritten ? 'high' : 'normal',
    threadId: taskId,
    shows: { taskId, version },
    content: [
      `${isRewritten ? 'Your task, as rewritten' : 'Your task'}: ${title}`,
      description,
      inputs,
      `Task ${taskId}, version ${version}.`,
    ]
      .filter(Boolean)
      .join('\n\n'),
  });
}

export function report(squad: Squad, task: TaskRecord, from: string, result: string): void {
  const toAgent = supervisorOf(squad, task);
  if (toAgent === from) return;
  const hasFailed = task.status !== 'completed';
  const isCut = result.length > MAX_MAILED_RESULT_CHARS;
  const held = hasFailed ? [...dependentsOf(squad, task).keys()].map(labelOf) : [];
  const { goalVersion } = squad.mission;
  post(squad, {
    fromAgent: from,
    toAgent,
    type: hasFailed ? 'error' : 'result',
    priority: hasFailed ? 'high' : 'normal',
    threadId: task.taskId,
    content: [
      `Task ${task.status.replace('_', ' ')}: ${task.title}`,
      isCut ? excerpt(result, MAX_MAILED_RESULT_CHARS) : result,
      isCut && `That is the start of ${result.length} characters. getTask gives all of it.`,
      held.length > 0 && `These wait for it: ${listed(held)}.`,
      task.goalVersion < goalVersion &&
        `It was written before the goal was amended. If it no longer fits, rewrite it with updateTask.`,
      `Task ${task.taskId}, version ${task.version}.`,
    ]
      .filter(Boolean)
      .join('\n\n'),
  });
}

/** Tells the task's assignee to stop working on it, if the assignee was briefed. */
export function sendStopNotice(squad: Squad, task: TaskRecord, why: string): void {
  const assignee = agentById(squad, task.assignedTo);
  // Notify only an assignee that holds a lease, and so may be working. A notice would wake any other for nothing.
  if (!assignee || !task.isBriefed || assignee.leaseUntil === null) return;
  post(squad, {
    fromAgent: COORDINATOR,
    toAgent: assignee.agentId,
    type: 'status',
    priority: 'high',
    threadId: task.taskId,
    content: `Stop work on task ${task.taskId}: ${why}.`,
  });
}
