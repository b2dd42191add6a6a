/** Makes an answer durable, off the clock. Each step is repeated until it works: giving up would mean paying again. */
import { ANSWER_MOVE, LONG_TEXT_LOG, type MoveAnswer, type TextChunkEvent } from '#contracts';
import { ask, EventLog, errorOf, messageOf, pause } from '#kit';
import type { Runner } from '../../runner.ts';
import { abridge } from './abridge.ts';

const REPEAT_ANSWER_EVERY_MS = 250;
const REPEAT_REFUSED_ANSWER_EVERY_MS = 10_000;
const REPEAT_CHUNK_EVERY_MS = 1000;
/** How long a runner keeps an answer for which it finds no engine. */
const MAX_ANSWER_AGE_MS = 24 * 3_600_000;

interface Patience {
  giveUp: AbortSignal;
  deadline: number;
}

/** A long text is stored first, so that no event ever refers to one that is missing. */
export async function deliver(runner: Runner, answer: MoveAnswer, giveUp: AbortSignal): Promise<void> {
  const patience = { giveUp, deadline: Date.now() + MAX_ANSWER_AGE_MS };
  const { attempt, chunks } = abridge(answer.attempt);
  for (const chunk of chunks) await storeChunk(runner, chunk, patience);
  await sendAnswer(runner, { ...answer, attempt }, patience);
}

async function storeChunk({ bus, log }: Runner, chunk: TextChunkEvent, patience: Patience): Promise<void> {
  for (let isFirstTry = true; ; isFirstTry = false) {
    try {
      await new EventLog(bus, LONG_TEXT_LOG).publish(chunk.subject, chunk, chunk.id);
      return;
    } catch (error) {
      if (isOver(patience)) throw error;
      if (isFirstTry) log.warn(`A long reply could not be stored, and is tried again: ${messageOf(error)}`);
    }
    await pause(REPEAT_CHUNK_EVERY_MS, patience.giveUp);
  }
}

async function sendAnswer({ bus, log }: Runner, answer: MoveAnswer, patience: Patience): Promise<void> {
  for (;;) {
    const reply = await ask(bus, ANSWER_MOVE, answer);
    if (reply.ok) return;
    const { status, detail } = reply.problem;
    const isFreeToRepeat = status === 500 && answer.attempt.prompt === null;
    if (isFreeToRepeat || isOver(patience)) throw errorOf(reply.problem);
    if (status !== 503)
      log.error(`The engine refused an answer. Is it of the same release as this runner? ${detail}`);
    await pause(status === 503 ? REPEAT_ANSWER_EVERY_MS : REPEAT_REFUSED_ANSWER_EVERY_MS, patience.giveUp);
  }
}

function isOver({ giveUp, deadline }: Patience): boolean {
  return giveUp.aborted || Date.now() > deadline;
}
