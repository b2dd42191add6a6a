/** Narrates a mission, or one Specialist's part of it, to its end. */

import {
  hasMissionEnded,
  type MissionView,
  OPEN_TASK_STATUSES,
  type Question,
  type TaskSummary,
  taskSchema,
} from '#contracts';
import { followMission, readMission } from '../api/missions.ts';
import { EXIT_FAILED, EXIT_UNFINISHED } from '../failure.ts';
import { inert, inertLines } from '../terminal/text.ts';
import { AnswerPrompt } from './answers.ts';
import { print, type SquadContext } from './context.ts';
import { statusText } from './mission-text.ts';
import { type Line, lineText, Narrator } from './narration.ts';

export interface Watched {
  missionId: string;
  /** The mission's state from which to continue. Without it, narration starts at the first event. */
  from?: MissionView;
  specialistId?: string;
}

/** Narrates the work to its end, then prints the outcome and sets the exit code. An abort skips the outcome. */
export async function watch(context: SquadContext, watched: Watched, signal: AbortSignal): Promise<void> {
  const lastTask = await narrate(context, watched, signal).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  if (signal.aborted) return;
  if (lastTask) await printTask(context, lastTask.taskId, watched.specialistId);
  else await printMission(context, watched.missionId);
}

/** Prints events until the mission ends, or until the Specialist has no open task. Then it returns the last task. */
async function narrate(
  { api, hints, json }: SquadContext,
  { missionId, from, specialistId }: Watched,
  signal: AbortSignal,
): Promise<TaskSummary | undefined> {
  const narrator = new Narrator(hints, specialistId);
  const prompt = new AnswerPrompt(api, missionId);
  const openTasks = new Set<string>();
  /** The Specialist's task that last ended or was reassigned. */
  let closedTask: TaskSummary | undefined;
  const noteTask = (task: TaskSummary): void => {
    const isOwn = task.assignedTo === specialistId;
    if (isOwn && OPEN_TASK_STATUSES.includes(task.status)) openTasks.add(task.taskId);
    else if (openTasks.delete(task.taskId) || isOwn) closedTask = task;
  };
  const lastTask = (): TaskSummary | undefined => (openTasks.size === 0 ? closedTask : undefined);
  const show = (lines: Line[], questions?: Question[]): void => {
    for (const line of lines) {
      if (!json) console.log(lineText(line));
      else if (line.tone === 'needs_user') console.error(lineText(line));
    }
    if (questions) prompt.offer(questions.filter(({ agentId }) => agentId === (specialistId ?? agentId)));
  };
  const onConnection = (connected: boolean): void =>
    console.error(connected ? 'Connected again.' : 'Lost the connection; no work is lost. Reconnecting…');

  for (const task of from?.tasks ?? []) noteTask(task);
  if (lastTask() || (from && hasMissionEnded(from.status))) return lastTask();
  try {
    if (from) show(narrator.catchUp(from), from.questions);
    for await (const event of followMission(api, missionId, from?.lastSeq ?? 0, { signal, onConnection })) {
      const mission = event.type === 'agora.squad.mission_changed' ? event.data.mission : undefined;
      show(narrator.tell(event), mission?.questions);
      if (event.type === 'agora.squad.task_changed') noteTask(event.data.task);
      if (lastTask() || (mission && hasMissionEnded(mission.status))) break;
    }
    return lastTask();
  } finally {
    prompt.close();
  }
}

async function printMission(context: SquadContext, missionId: string): Promise<void> {
  const view = await readMission(context.api, missionId);
  const status = [statusText(view), ...view.caveats.map(inert)].join('\n');
  print(context, view, `\n${status}\n\n${inertLines(view.result ?? '')}`.trimEnd());
  process.exitCode = exitCodeOf(view.status);
}

async function printTask(context: SquadContext, taskId: string, agentId: string | undefined): Promise<void> {
  const task = await context.api.get(`/tasks/${taskId}`, taskSchema);
  const isTaken = task.assignedTo !== agentId && !['cancelled', 'failed'].includes(task.status);
  const state = task.status === 'failed' ? 'has failed' : `is ${task.status}`;
  const text = isTaken ? 'was taken from this agent.' : `${state}.\n\n${inertLines(task.result ?? '')}`;
  print(context, task, `\nThe task ${text}`.trimEnd());
  process.exitCode = isTaken ? EXIT_UNFINISHED : exitCodeOf(task.status);
}

function exitCodeOf(status: string): number {
  if (status === 'completed') return 0;
  return status === 'cancelled' ? EXIT_UNFINISHED : EXIT_FAILED;
}
