import { type Attempt, chunksOf, type TextChunkEvent } from '#contracts';
import { firstBytes } from '../process/index.ts';

// JSON can write one byte as six, and a whole event must fit in one NATS message of 1 MB.
const MAX_INLINE_BYTES = 128 * 1024;
/** Also the most reasoning that an event holds, since everyone who follows a match reads its events. */
const START_BYTES = 16 * 1024;

/** The attempt as its event holds it, and the chunks that hold the rest. An ordinary attempt has none. */
export function abridge(attempt: Attempt): { attempt: Attempt; chunks: TextChunkEvent[] } {
  const { reply, reasoning = '' } = attempt;
  const reasoningBytes = Buffer.byteLength(reasoning);
  if (reasoningBytes <= START_BYTES && Buffer.byteLength(reply) + reasoningBytes <= MAX_INLINE_BYTES)
    return { attempt, chunks: [] };
  const starts = {
    reply: firstBytes(reply, START_BYTES),
    ...(reasoning && { reasoning: firstBytes(reasoning, START_BYTES) }),
  };
  return { attempt: { ...attempt, ...starts, abridged: true }, chunks: chunksOf(attempt) };
}
