/** The task routes, for the operator and for outside workers. */
import {
  ASSIGN_TASK,
  accept,
  CREATE_TASK,
  DEFAULT_MISSION_ID,
  type Lease,
  READ_TASK,
  type Refusal,
  type Result,
  refuse,
  SET_TASK_STATUS,
  taskSchema,
} from '#contracts';
import type { Serve } from '#kit';
import type { Coordinator } from '../coordinator.ts';
import type { AgentRecord, TaskRecord } from '../rules/records.ts';
import { findAgent, findTask, type Squad } from '../rules/squad.ts';
import { assignTask, changeStatus, createTask } from '../rules/tasks.ts';
import { viewOf } from '../store/views.ts';

type Change = (squad: Squad, actor: AgentRecord | null) => Result<null>;

export function serveTasks(serve: Serve, { db, missions }: Coordinator): void {
  function change(
    missionId: string,
    lease: Lease | null,
    relatedIds: string[],
    work: Change,
  ): Promise<Result<null>> {
    return lease
      ? missions.act(lease, relatedIds, ({ squad }, agent) => work(squad, agent))
      : missions.change(missionId, relatedIds, ({ squad }) => work(squad, null));
  }

  /** Finds a task. With a worker's `lease`, only a task of that worker's own mission is found. */
  function storedTask(taskId: string, lease: Lease | null): Promise<TaskRecord | null> {
    return db.tasks.findOne({ taskId, missionId: lease?.missionId });
  }

  async function changeTask(
    { taskId, lease }: { taskId: string; lease: Lease | null },
    relatedIds: string[],
    work: (squad: Squad, actor: AgentRecord | null, task: TaskRecord) => Result<null>,
  ): Promise<Result<null>> {
    const stored = await storedTask(taskId, lease);
    if (!stored) return unknownTask(taskId);
    return change(stored.missionId, lease, [taskId, ...relatedIds], (squad, actor) => {
      const task = findTask(squad, taskId);
      return task.ok ? work(squad, actor, task.value) : task;
    });
  }

  serve(CREATE_TASK, async ({ taskId, lease, missionId: named, ...given }) => {
    if (lease && named && named !== lease.missionId) {
      return refuse(403, `This worker belongs to mission ${lease.missionId}.`);
    }
    const parent = given.parentTaskId ? await storedTask(given.parentTaskId, lease) : null;
    const missionId = named ?? parent?.missionId ?? DEFAULT_MISSION_ID;
    const relatedIds = [taskId, ...(parent ? [parent.taskId] : []), ...(given.dependsOn ?? [])];
    return change(missionId, lease, relatedIds, (squad, actor) => {
      const task = findTask(squad, taskId).ok ? null : createTask(squad, actor, taskId, given);
      return task?.ok === false ? task : accept(null);
    });
  });

  serve(ASSIGN_TASK, ({ agentId, reassign, ...target }) =>
    changeTask(target, [agentId], (squad, actor, task) => {
      const assignee = findAgent(squad, agentId);
      return assignee.ok ? assignTask(squad, actor, task, assignee.value, reassign) : assignee;
    }),
  );

  serve(SET_TASK_STATUS, ({ taskId, lease, ...status }) =>
    changeTask({ taskId, lease }, [], (squad, actor, task) => changeStatus(squad, actor, task, status)),
  );

  serve(READ_TASK, async ({ taskId, lease }) => {
    const stored = await storedTask(taskId, lease);
    if (!stored) return unknownTask(taskId);
    if (lease?.agentId === stored.assignedTo && stored.seenVersion < stored.version) {
      await changeTask({ taskId, lease }, [], (_squad, _actor, task) => {
        task.seenVersion = Math.max(task.seenVersion, stored.version);
        return accept(null);
      });
    }
    return accept(viewOf(taskSchema, stored));
  });
}

function unknownTask(taskId: string): Refusal {
  return refuse(404, `There is no task ${taskId}. GET /api/missions/:id lists a mission's tasks.`);
}
