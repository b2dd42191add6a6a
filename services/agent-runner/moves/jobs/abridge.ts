import { type Attempt, chunksOf, type TextChunkEvent } from '#contracts';
import { firstBytes } from '../../process/index.ts';

// The longest reply and reasoning that an event holds. They fit NATS's 1 MB even if JSON escapes each byte as six.
const MAX_INLINE_BYTES = { reply: 128 * 1024, reasoning: 8 * 1024 };
const START_BYTES = 1024;

/** Shortens an over-long reply or reasoning to fit in an event, and returns the full texts as separate chunks. */
export function abridge(attempt: Attempt): { attempt: Attempt; chunks: TextChunkEvent[] } {
  const abridged = (['reply', 'reasoning'] as const).filter(
    (field) => Buffer.byteLength(attempt[field] ?? '') > MAX_INLINE_BYTES[field],
  );
  if (abridged.length === 0) return { attempt, chunks: [] };
  const starts = abridged.map((field) => [field, firstBytes(attempt[field] ?? '', START_BYTES)]);
  return { attempt: { ...attempt, ...Object.fromEntries(starts), abridged }, chunks: chunksOf(attempt) };
}
