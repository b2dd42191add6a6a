/** The Director's tools. */
import { accept, type Result } from '#contracts';
import { addAgent } from '../rules/agents.ts';
import { agentLimitReached, pauseFor } from '../rules/limits.ts';
import { finish } from '../rules/missions.ts';
import type { TaskRecord } from '../rules/records.ts';
import { findAgent, findTask, labelOf, type Squad } from '../rules/squad.ts';
import { assignTask, changeStatus, createTask, rewriteTask } from '../rules/tasks.ts';
import type { Actions, ToolResult } from './tool.ts';

type Names =
  | 'createTask'
  | 'updateTask'
  | 'assignTask'
  | 'cancelTask'
  | 'spawnSpecialist'
  | 'completeMission'
  | 'failMission';

const SUCCESS = { success: true };

export const DIRECTOR_ACTIONS: Actions<Names> = {
  createTask({ squad }, director, input): Result<ToolResult> {
    const taskId = squad.newId();
    const created = createTask(squad, director, taskId, input);
    return effect(created, { taskId }, `Created task ${JSON.stringify(input.title)}`);
  },

  updateTask: ({ squad }, director, input) =>
    withTask(squad, input.taskId, (task) => {
      const rewritten = rewriteTask(squad, director, task, input);
      const alsoDoneAgain = rewritten.ok ? rewritten.value.map(labelOf) : [];
      const answer = { version: task.version, status: task.status, alsoDoneAgain };
      return effect(rewritten, answer, `Rewrote ${JSON.stringify(task.title)}`);
    }),

  assignTask: ({ squad }, director, { taskId, agentId, reassign }) =>
    withTask(squad, taskId, (task) => {
      const assignee = findAgent(squad, agentId);
      if (!assignee.ok) return assignee;
      const assigned = assignTask(squad, director, task, assignee.value, reassign);
      return effect(assigned, SUCCESS, `Assigned ${JSON.stringify(task.title)} to ${assignee.value.name}`);
    }),

  cancelTask: ({ squad }, director, { taskId }) =>
    withTask(squad, taskId, (task) => {
      const cancelled = changeStatus(squad, director, task, { status: 'cancelled' });
      return effect(cancelled, SUCCESS, `Cancelled ${JSON.stringify(task.title)}`);
    }),

  spawnSpecialist: ({ squad }, director, { type: role, taskId }) =>
    withTask(squad, taskId, (task) => {
      const limit = agentLimitReached(squad.mission);
      if (limit) {
        pauseFor(squad.mission, limit);
        const answer = `Nobody was spawned: the mission has its ${squad.mission.limits.maxAgents} agents, and is paused. If it goes on, try again, or give the task to an agent that exists.`;
        return accept({ answer, summary: `Could not spawn: ${limit.detail}`, isError: true });
      }
      const added = addAgent(squad, { agentId: squad.newId(), role, parentId: director.agentId });
      if (!added.ok) return added;
      const { agentId, name } = added.value;
      const assigned = assignTask(squad, director, task, added.value);
      return effect(assigned, { agentId, name }, `Spawned ${name} for ${JSON.stringify(task.title)}`);
    }),

  completeMission: ({ squad }, director, { result }) =>
    effect(finish(squad, director, 'completed', result), SUCCESS, 'Completed the mission', true),

  failMission: ({ squad }, director, { reason }) =>
    effect(finish(squad, director, 'failed', reason), SUCCESS, 'Gave up the mission', true),
};

function withTask(
  squad: Squad,
  taskId: string,
  work: (task: TaskRecord) => Result<ToolResult>,
): Result<ToolResult> {
  const task = findTask(squad, taskId);
  return task.ok ? work(task.value) : task;
}

function effect(
  change: Result<unknown>,
  answer: object,
  summary: string,
  endsTurn = false,
): Result<ToolResult> {
  return change.ok ? accept({ answer, summary, hasEffect: true, endsTurn }) : change;
}
