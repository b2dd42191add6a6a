/** Sends a caller's commands to the coordinator. Command ids derive from the task id, so a rerun repeats nothing. */
import { createHash } from 'node:crypto';
import {
  accept,
  type FileContent,
  goalSchema,
  MISSION_FILES,
  type MissionCommand,
  type Result,
  refuse,
  START_MISSION_FOR,
  STEER_MISSION,
} from '#contracts';
import { ask, stageFile } from '#kit';
import type { InboxMessage } from '../../skill.ts';
import { fieldsOf, textOf, uploadsOf } from '../parts.ts';
import type { RequestOf, Uploads } from '../requests.ts';
import type { Run } from '../run.ts';

export async function startMission(run: Run, request: RequestOf<'mission'>): Promise<Result<unknown>> {
  const { goal, maxBudgetUsd } = request;
  const files = await stageAll(run, request.files);
  if (!files.ok) return files;
  const limits = maxBudgetUsd === undefined ? {} : { maxBudgetUsd };
  const { id: missionId, caller } = run.task;
  return ask(run.bus, START_MISSION_FOR, {
    callerId: caller.id,
    missionId,
    goal,
    limits,
    files: files.value,
  });
}

export function cancel(run: Run): Promise<Result<unknown>> {
  return steer(run, 'cancel', { action: 'cancel' });
}

/**
 * Passes a caller's message to its mission: text answers the open question, or else amends the goal. Returns a
 * confirmation.
 */
export async function passOn(
  run: Run,
  { seq, parts }: InboxMessage,
  questionId: string | null,
): Promise<Result<string>> {
  const uploads = uploadsOf(parts);
  if (!uploads.ok) return uploads;
  const { answer, goal, replace } = fieldsOf(parts);
  const given = goal ?? answer ?? textOf(parts, '\n');
  const words = given === '' && uploads.value.length > 0 ? null : goalSchema.safeParse(given);
  if (words?.error) {
    const cause = words.error.issues[0]?.message;
    return refuse(400, `The message ${cause}. Send text, {"answer":TEXT}, {"goal":TEXT} or files.`);
  }
  if (uploads.value.length > 0) {
    const files = await stageAll(run, uploads.value);
    const added = files.ok
      ? await steer(run, `${seq} files`, { action: 'upload', files: files.value, replace: replace === true })
      : files;
    if (!added.ok) return added;
  }
  if (!words) return accept('Your files were added.');
  const isAnswer = questionId !== null && goal === undefined;
  const steered = await steer(
    run,
    `${seq} words`,
    isAnswer ? { action: 'answer', answer: words.data, questionId } : { action: 'amend', goal: words.data },
  );
  return steered.ok ? accept(isAnswer ? 'Your answer was passed on.' : 'The goal was amended.') : steered;
}

async function stageAll({ bus, task }: Run, uploads: Uploads): Promise<Result<FileContent[]>> {
  const files: FileContent[] = [];
  for (const { path, base64 } of uploads) {
    const staged = await stageFile(bus, MISSION_FILES, task.id, path, Buffer.from(base64, 'base64'));
    if (!staged.ok) return staged;
    files.push(staged.value);
  }
  return accept(files);
}

function steer({ bus, task }: Run, step: string, command: MissionCommand): Promise<Result<unknown>> {
  const hex = createHash('sha256').update(`${task.id} ${step}`).digest('hex');
  const commandId = hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
  return ask(bus, STEER_MISSION, { missionId: task.id, commandId, command });
}
