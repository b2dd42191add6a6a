/** The task state machine. An actor is an agent, or null for the operator. */
import {
  accept,
  type NewTask,
  type Refusal,
  type Result,
  refuse,
  type SquadToolInput,
  type StatusChange,
  type TaskStatus,
  USER,
} from '#contracts';
import type { AgentRecord, TaskRecord } from './records.ts';
import {
  findTask,
  isDefault,
  isLive,
  isOpen,
  labelOf,
  listed,
  nameOf,
  nextOrdinal,
  refusalIfEnded,
  type Squad,
} from './squad.ts';
import { blockersOf, dependentsOf, refusalOfDependencies } from './task-graph.ts';
import { report, sendStopNotice } from './task-mail.ts';

/** The most tasks in one mission. In the default mission, only open tasks count. */
const MAX_TASKS = 500;

type Actor = AgentRecord | null;

/** The statuses that `changeStatus` allows after each status. `assigned` is in no list, as `assignTask` sets it. */
const NEXT_STATUSES: Record<TaskStatus, readonly TaskStatus[]> = {
  pending: ['cancelled'],
  assigned: ['in_progress', 'failed', 'cancelled'],
  in_progress: ['completed', 'failed', 'cancelled'],
  failed: ['cancelled'],
  completed: [],
  cancelled: [],
};

export function createTask(squad: Squad, actor: Actor, taskId: string, given: NewTask): Result<TaskRecord> {
  const dependsOn = [...new Set(given.dependsOn)];
  const refusal = refusalIfEnded(squad) ?? refusalOfDependencies(squad, null, dependsOn);
  if (refusal) return refusal;
  const parent = given.parentTaskId ? findTask(squad, given.parentTaskId) : null;
  if (parent?.ok === false) return refuse(400, `parentTaskId: ${parent.problem.detail}`);
  if ((isDefault(squad) ? squad.tasks.filter(isOpen) : squad.tasks).length >= MAX_TASKS) {
    return refuse(409, `A mission holds at most ${MAX_TASKS} tasks.`);
  }
  const task: TaskRecord = {
    taskId,
    missionId: squad.mission.missionId,
    parentTaskId: given.parentTaskId ?? null,
    assignedTo: null,
    title: given.title,
    description: given.description,
    status: 'pending',
    result: null,
    dependsOn,
    version: 1,
    goalVersion: goalVersionKnownTo(squad, actor),
    createdAt: squad.now,
    updatedAt: squad.now,
    ordinal: nextOrdinal(squad),
    createdBy: actor?.agentId ?? USER,
    seenVersion: 1,
    isBriefed: false,
  };
  squad.tasks.push(task);
  return accept(task);
}

export function assignTask(
  squad: Squad,
  actor: Actor,
  task: TaskRecord,
  assignee: AgentRecord,
  reassign = false,
): Result<null> {
  const ended = refusalIfEnded(squad);
  if (ended) return ended;
  if (actor?.type === 'specialist' && (actor !== assignee || reassign)) {
    return refuse(403, 'A Specialist can only take a free task for itself.');
  }
  if (task.status === 'completed' || task.status === 'cancelled') {
    return refuse(409, `The task is ${task.status}, so it cannot be assigned.`);
  }
  if (assignee.outside && !isLive(assignee)) return refuse(409, `${assignee.name} has left the squad.`);
  if (task.assignedTo !== null && isOpen(task)) {
    const owner = nameOf(squad, task.assignedTo);
    const remedy = actor?.type === 'specialist' ? '' : ' To take it away, set reassign to true.';
    if (!reassign) return refuse(409, `The task belongs to ${owner}.${remedy}`);
    if (task.assignedTo === assignee.agentId) return accept(null);
    sendStopNotice(squad, task, 'it was given to another agent');
  }
  task.status = 'assigned';
  task.assignedTo = assignee.agentId;
  task.result = null;
  // Mark a rewritten task's latest version as unseen, because the assignee may know only an earlier one.
  task.seenVersion = Math.max(1, task.version - 1);
  task.isBriefed = false;
  return accept(null);
}

export function changeStatus(
  squad: Squad,
  actor: Actor,
  task: TaskRecord,
  change: StatusChange,
): Result<null> {
  const { status, result = null } = change;
  const refusal =
    refusalIfEnded(squad) ??
    refusalOfActor(squad, actor, task, status) ??
    refusalOfVersion(actor, task, change) ??
    refusalOfTransition(squad, task, status);
  if (refusal) return refusal;
  const isByAssignee = actor !== null && actor.agentId === task.assignedTo;
  if (status !== 'in_progress' && isOpen(task) && !isByAssignee)
    sendStopNotice(squad, task, `it is ${status}`);
  task.status = status;
  if (status === 'in_progress') return accept(null);
  if (status !== 'cancelled' || result !== null) task.result = result;
  report(squad, task, actor?.agentId ?? USER, result ?? '');
  return accept(null);
}

/** Rewrites a task as a new version. Dependent tasks that were briefed or completed start over, and are returned. */
export function rewriteTask(
  squad: Squad,
  actor: AgentRecord,
  task: TaskRecord,
  { title = task.title, description = task.description, dependsOn }: SquadToolInput<'updateTask'>,
): Result<TaskRecord[]> {
  // In the default mission a completed task is final too, because the completed tasks that depend on it are not loaded.
  const isFinal = task.status === 'cancelled' || (task.status === 'completed' && isDefault(squad));
  if (isFinal) return refuse(409, `The task is ${task.status}. Create a new one.`);
  const refusal = refusalIfEnded(squad) ?? refusalOfDependencies(squad, task, dependsOn ?? []);
  if (refusal) return refusal;
  task.title = title;
  task.description = description;
  task.dependsOn = [...new Set(dependsOn ?? task.dependsOn)];
  task.goalVersion = goalVersionKnownTo(squad, actor);
  const builtOnIt = [...dependentsOf(squad, task).keys()].filter(
    (each) => each.status === 'completed' || (isOpen(each) && each.isBriefed),
  );
  for (const each of [task, ...builtOnIt]) supersede(squad, each);
  for (const each of [task, ...builtOnIt]) {
    if (blockersOf(squad, each).length > 0) sendStopNotice(squad, each, 'it must wait for its inputs');
    each.isBriefed = false;
  }
  return accept(builtOnIt);
}

function supersede(squad: Squad, task: TaskRecord): void {
  const assignee = squad.agents.find(({ agentId }) => agentId === task.assignedTo);
  const hasAssignee = assignee !== undefined && (!assignee.outside || isLive(assignee));
  task.version++;
  task.result = null;
  task.status = hasAssignee && task.status !== 'failed' ? 'assigned' : 'pending';
  if (task.status === 'pending') task.assignedTo = null;
}

function goalVersionKnownTo({ mission }: Squad, actor: Actor): number {
  return actor?.seenGoalVersion ?? mission.goalVersion;
}

function refusalOfActor(squad: Squad, actor: Actor, task: TaskRecord, status: TaskStatus): Refusal | null {
  if (actor === null || (status === 'cancelled' && actor.type === 'director')) return null;
  if (status === 'cancelled') return refuse(403, 'Only a Director can cancel a task. Fail it, and say why.');
  if (task.assignedTo === actor.agentId) return null;
  const owner = task.assignedTo === null ? 'nobody' : nameOf(squad, task.assignedTo);
  return refuse(409, `The task is not yours: it belongs to ${owner}.`);
}

function refusalOfVersion(actor: Actor, task: TaskRecord, { status, version }: StatusChange): Refusal | null {
  if (status === 'cancelled') return null;
  // The version that an agent names counts only if the agent has also been shown that version.
  const known = actor ? Math.min(version ?? task.seenVersion, task.seenVersion) : (version ?? task.version);
  if (known === task.version) return null;
  return refuse(
    409,
    `That work is for version ${known} of the task, which is now at version ${task.version}. Read the task again, and do what it asks now.`,
  );
}

function refusalOfTransition(squad: Squad, task: TaskRecord, status: TaskStatus): Refusal | null {
  const allowed = NEXT_STATUSES[task.status];
  if (!allowed.includes(status)) {
    const choices = [
      ...(['pending', 'failed'].includes(task.status) ? ['assigned, by assigning it'] : []),
      ...allowed,
    ];
    const remedy = choices.length > 0 ? `It can become ${choices.join(', or ')}.` : 'That is final.';
    return refuse(409, `The task is ${task.status}, so it cannot become ${status}. ${remedy}`);
  }
  const blockers = status === 'in_progress' ? blockersOf(squad, task) : [];
  return blockers.length > 0 ? refuse(409, `The task waits for: ${listed(blockers.map(labelOf))}.`) : null;
}
