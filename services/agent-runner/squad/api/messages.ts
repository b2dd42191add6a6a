/** The transcript of an `api` model: the AI SDK's messages, with each tool's input as the model wrote it. */
import type { ModelMessage } from 'ai';
import { z } from 'zod';

// Only the outline: the AI SDK checks the rest at every call, and that is slow enough once.
const transcriptSchema = z.array(
  z.looseObject({
    role: z.enum(['user', 'assistant', 'tool']),
    content: z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]),
  }),
);

/** Null when the entries are not messages. */
export function messagesOf(entries: readonly unknown[]): ModelMessage[] | null {
  return transcriptSchema.safeParse(entries).success ? ([...entries] as ModelMessage[]) : null;
}
