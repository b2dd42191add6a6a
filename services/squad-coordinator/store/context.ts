/** Gathers the data for an agent's context packet, and saves its automatic checkpoints. */
import { progressOf, saveCheckpoint } from '../rules/checkpoints.ts';
import { packetText } from '../rules/packet.ts';
import type { AgentRecord, CheckpointRecord, TaskRecord } from '../rules/records.ts';
import { openTasksOf } from '../rules/squad.ts';
import { listFiles } from './files.ts';
import { announce, markRead } from './inbox.ts';
import type { Transaction } from './missions.ts';

const MAX_SHOWN_TASKS = 3;

export function latestCheckpoint(
  { db, session }: Transaction,
  { agentId }: AgentRecord,
  filter: { automatic?: false } = {},
): Promise<CheckpointRecord | null> {
  return db.checkpoints.findOne({ agentId, ...filter }, { session, sort: { ordinal: -1 } });
}

export async function saveProgress(tx: Transaction, agent: AgentRecord): Promise<void> {
  if (!agent.hasUnsavedDeeds) return;
  const own = await latestCheckpoint(tx, agent, { automatic: false });
  saveCheckpoint(tx.squad, agent, progressOf(tx.squad, agent, own), true);
}

export function openTurn(tx: Transaction, agent: AgentRecord, isFresh: boolean): Promise<string> {
  const { turn, epoch } = agent;
  // Send everything if this turn had a packet already: that one marked everything as seen, but may not have arrived.
  const isWhole = isFresh || !turn || turn.isResumed || turn.isOpened;
  if (turn) turn.isOpened = true;
  return showContext(tx, agent, `opening.${epoch}`, isWhole);
}

/**
 * Builds the context packet, and marks the goal and tasks in it as seen. Unless the agent is an outside worker, those
 * tasks become `in_progress`.
 */
export async function showContext(
  tx: Transaction,
  agent: AgentRecord,
  step: string,
  isWhole: boolean,
): Promise<string> {
  const { squad } = tx;
  const { missionId, goalVersion } = squad.mission;
  const tasks = openTasksOf(squad, agent)
    .filter(({ isBriefed }) => isBriefed)
    .slice(0, MAX_SHOWN_TASKS);
  const newTasks = tasks.filter(({ status }) => isWhole || status === 'assigned');
  const inputs = await inputsOf(tx, newTasks);
  const hasNewGoal = agent.seenGoalVersion < goalVersion;
  agent.seenGoalVersion = goalVersion;
  for (const task of tasks) {
    task.seenVersion = task.version;
    if (!agent.outside) task.status = 'in_progress';
  }
  // The packet shows these tasks in full, so the mail that assigned them is marked as read.
  if (tasks.length > 0)
    await markRead(tx, agent, { 'shows.taskId': { $in: tasks.map(({ taskId }) => taskId) } });
  return packetText(squad, agent, {
    isWhole,
    hasNewGoal,
    tasks,
    inputs,
    checkpoint: isWhole ? await latestCheckpoint(tx, agent) : null,
    files: isWhole ? (await listFiles(tx, missionId)).map(({ path }) => path) : [],
    inbox: await announce(tx, agent, step, isWhole ? 'all' : 'new'),
  });
}

async function inputsOf({ db, session }: Transaction, tasks: TaskRecord[]): Promise<Map<string, string>> {
  const taskIds = tasks.flatMap(({ dependsOn }) => dependsOn);
  const found =
    taskIds.length > 0 ? await db.tasks.find({ taskId: { $in: taskIds } }, { session }).toArray() : [];
  return new Map(found.map(({ taskId, result }) => [taskId, result ?? '']));
}
