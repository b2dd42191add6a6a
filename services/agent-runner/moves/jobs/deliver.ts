import { type AgentAnswer, LONG_TEXT_LOG, type MoveJob, type TextChunkEvent } from '#contracts';
import { ask, EventLog, errorOf, messageOf, pause } from '#kit';
import type { Runner } from '../../runner.ts';
import { abridge } from './abridge.ts';
import { requestsOf } from './issuer.ts';

const RETRY_ANSWER_AFTER_MS = 250;
const RETRY_REFUSED_ANSWER_AFTER_MS = 10_000;
const RETRY_CHUNK_AFTER_MS = 1000;
/** How long a runner keeps trying to deliver an answer. */
const MAX_ANSWER_AGE_MS = 24 * 3_600_000;

/** Sends an answer to the job's issuer. Retries until the answer is stored, because a lost one is paid for again. */
export async function deliver(
  { bus, log }: Runner,
  { issuer, issuer_data }: MoveJob,
  answer: AgentAnswer,
  giveUp: AbortSignal,
): Promise<void> {
  const deadline = Date.now() + MAX_ANSWER_AGE_MS;
  const mustGiveUp = (): boolean => giveUp.aborted || Date.now() > deadline;
  const store = async (chunk: TextChunkEvent): Promise<unknown> => {
    for (let isFirstTry = true; ; isFirstTry = false) {
      try {
        return await new EventLog(bus, LONG_TEXT_LOG).publish(chunk.subject, chunk, chunk.id);
      } catch (error) {
        if (mustGiveUp()) throw error;
        if (isFirstTry) log.warn(`A long reply could not be stored, and is tried again: ${messageOf(error)}`);
      }
      await pause(RETRY_CHUNK_AFTER_MS, giveUp);
    }
  };
  // Store a long reply's chunks first, so that no event ever refers to a text that is missing.
  const { attempt, chunks } = abridge(answer.attempt);
  for (const chunk of chunks) await store(chunk);
  for (;;) {
    const reply = await ask(bus, requestsOf(issuer).answer, { ...answer, attempt, job: issuer_data });
    if (reply.ok) return;
    const { status, detail } = reply.problem;
    // Give up on a 500 only for a built-in bot (it has no prompt), because asking such a bot again costs nothing.
    if ((status === 500 && attempt.prompt === null) || mustGiveUp()) throw errorOf(reply.problem);
    if (status !== 503)
      log.error(`The ${issuer} service refused an answer, which will be sent again: ${detail}`);
    await pause(status === 503 ? RETRY_ANSWER_AFTER_MS : RETRY_REFUSED_ANSWER_AFTER_MS, giveUp);
  }
}
