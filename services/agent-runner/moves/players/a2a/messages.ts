/** Builds the A2A message that asks for a move, and converts the remote agent's result to a response. */
import { createHash, randomUUID } from 'node:crypto';
import { Message, type Part, type Task, TaskState } from '@a2a-js/sdk';
import { boardOf, type Fault, openColumns, playerAt } from '#contracts';
import type { Question, Response } from '../player.ts';
import { MALFORMED, WANTS_LOGIN } from './fault.ts';
import type { A2aSettings } from './index.ts';
import { type PartList, separateThoughts } from './thoughts.ts';

const ended = (how: string): Fault => ({ kind: 'agent_error', message: `The remote agent ${how}.` });

const FAULTS: Partial<Record<TaskState, Fault>> = {
  [TaskState.TASK_STATE_FAILED]: ended('failed its task'),
  [TaskState.TASK_STATE_REJECTED]: ended('rejected its task'),
  [TaskState.TASK_STATE_CANCELED]: ended('cancelled its task'),
  [TaskState.TASK_STATE_AUTH_REQUIRED]: WANTS_LOGIN,
};

/**
 * The context id of one side in one match. It is a hash, so every runner derives the same id without storing it. The
 * hash includes the token, so that an opponent who knows the match's id cannot post into this conversation.
 */
export function contextIdOf(
  { url, key }: A2aSettings,
  { conversationId = randomUUID(), moves }: Question,
): string {
  return createHash('sha256')
    .update(JSON.stringify([url, key.value, conversationId, playerAt(moves.length)]))
    .digest('hex')
    .replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

export function moveRequest({ prompt, moves, conversationId }: Question, contextId: string): Message {
  const data = {
    game: 'connect_four',
    match_id: conversationId ?? null,
    side: playerAt(moves.length),
    moves,
    board: boardOf(moves),
    legal_columns: openColumns(moves),
  };
  const parts = [{ text: prompt }, { data }];
  return Message.fromJSON({ messageId: randomUUID(), role: 'ROLE_USER', contextId, parts });
}

export function isTask(result: Message | Task): result is Task {
  return !('messageId' in result);
}

export function isRunning({ status }: Task): boolean {
  return status?.state === TaskState.TASK_STATE_SUBMITTED || status?.state === TaskState.TASK_STATE_WORKING;
}

export function isPaused({ status }: Task): boolean {
  return (
    status?.state === TaskState.TASK_STATE_INPUT_REQUIRED ||
    status?.state === TaskState.TASK_STATE_AUTH_REQUIRED
  );
}

/** Converts a reply message, or a task that has stopped running, to a response. */
export function responseOf(result: Message | Task): Response {
  if (!isTask(result)) return textsOf([result]);
  const { status, artifacts } = result;
  const texts = textsOf([...(status?.message ? [status.message] : []), ...artifacts]);
  const state = status?.state ?? TaskState.TASK_STATE_UNSPECIFIED;
  const hasAnswered =
    state === TaskState.TASK_STATE_COMPLETED || state === TaskState.TASK_STATE_INPUT_REQUIRED;
  return hasAnswered ? texts : { ...texts, fault: FAULTS[state] ?? MALFORMED };
}

function textsOf(lists: readonly PartList[]): Pick<Response, 'reply' | 'reasoning'> {
  const { answer, thoughts } = separateThoughts(lists);
  return { reply: textOf(answer), reasoning: textOf(thoughts) };
}

/** Joins the text parts and the data parts, the latter as JSON. File parts are ignored and never fetched. */
function textOf(parts: readonly Part[]): string {
  return parts
    .flatMap(({ content }) => {
      if (content?.$case === 'text') return [content.value];
      return content?.$case === 'data' ? [JSON.stringify(content.value)] : [];
    })
    .join('\n');
}
