import {
  type Attempt,
  joinChunks,
  LONG_TEXT_LOG,
  type LongText,
  READ_TEXT_CHUNK,
  type TextChunkEvent,
  type Turn,
  type TurnAttempt,
} from '#contracts';
import { type Bus, EventLog } from '#kit';
import { askOrThrow } from '../http/problems.ts';

/** Returns the turn with the wanted attempts' whole replies and reasoning. Events hold only the start of a long text. */
export async function withLongTexts(
  bus: Bus,
  turn: Turn,
  isWanted: (attempt: TurnAttempt) => boolean = () => true,
): Promise<Turn> {
  const attempts: TurnAttempt[] = [];
  for (const attempt of turn.attempts)
    attempts.push(isWanted(attempt) ? await withLongText(bus, attempt) : attempt);
  return { ...turn, attempts };
}

export async function withLongText<Given extends Attempt>(bus: Bus, attempt: Given): Promise<Given> {
  const text = attempt.abridged ? await readLongText(bus, attempt.id) : null;
  return text ? { ...attempt, ...text, abridged: undefined } : attempt;
}

/** Reads a text from history, or from the log if history has not stored the text yet. */
async function readLongText(bus: Bus, attempt_id: string): Promise<LongText | null> {
  const chunks: TextChunkEvent[] = [];
  while (chunks.length < (chunks[0]?.data.count ?? 1)) {
    const chunk = await askOrThrow(bus, READ_TEXT_CHUNK, { attempt_id, index: chunks.length });
    if (!chunk) {
      for await (const { event } of new EventLog(bus, LONG_TEXT_LOG).read(attempt_id)) chunks.push(event);
      break;
    }
    chunks.push(chunk);
  }
  return joinChunks(chunks);
}
