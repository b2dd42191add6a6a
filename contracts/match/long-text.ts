/**
 * A reply and its reasoning may be far larger than a NATS message. The match's event then holds truncated copies, and
 * the full text is stored in chunks in a separate log before the move is stored.
 */
import { z } from 'zod';
import { type Attempt, attemptSchema } from '../agents/attempt.ts';
import { cloudEventSchema, envelope } from '../bus/cloud-event.ts';

/** The most characters in one chunk. Each takes at most three bytes, so a chunk fits in a NATS message of 1 MB. */
const CHUNK_CHARS = 256 * 1024;

const longTextSchema = attemptSchema.pick({ reply: true, reasoning: true });
export type LongText = z.infer<typeof longTextSchema>;

export const textChunkEventSchema = cloudEventSchema(
  'agora.text.chunk',
  z.object({
    attempt_id: z.uuid(),
    index: z.int().min(0),
    count: z.int().min(1),
    json: z.string().describe('A part of `{"reply": …, "reasoning": …}`.'),
  }),
).describe("A part of an attempt's reply and reasoning, which were too long for its event.");
export type TextChunkEvent = z.infer<typeof textChunkEventSchema>;

export function chunksOf({ id, started_at, reply, reasoning }: Attempt): TextChunkEvent[] {
  const json = JSON.stringify({ reply, reasoning });
  const count = Math.ceil(json.length / CHUNK_CHARS);
  return Array.from({ length: count }, (_, index) => ({
    ...envelope('agent-runner', { id: `${id}:${index}`, subject: id, time: started_at }),
    type: 'agora.text.chunk',
    data: { attempt_id: id, index, count, json: json.slice(index * CHUNK_CHARS, (index + 1) * CHUNK_CHARS) },
  }));
}

/** Joins one attempt's chunks, which may be out of order or repeated. Null if a chunk is missing. */
export function joinChunks(chunks: readonly TextChunkEvent[]): LongText | null {
  const byIndex = new Map(chunks.map(({ data }) => [data.index, data.json]));
  if (byIndex.size !== chunks[0]?.data.count) return null;
  const parts = [...byIndex].sort(([a], [b]) => a - b).map(([, json]) => json);
  return longTextSchema.parse(JSON.parse(parts.join('')));
}

export const LONG_TEXT_LOG = {
  stream: 'LONG_TEXTS',
  prefix: 'agora.private.v1.long-text',
  schema: textChunkEventSchema,
  description: 'Replies and reasoning that are too long for their events, in chunks.',
};
