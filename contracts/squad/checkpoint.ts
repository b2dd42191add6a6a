import { z } from 'zod';
import { MAX_NOTE_CHARS, textSchema } from './text.ts';

export const MAX_CHECKPOINT_ITEMS = 30;
export const MAX_CHECKPOINT_ITEM_CHARS = 400;

const itemsSchema = z
  .array(textSchema(MAX_CHECKPOINT_ITEM_CHARS))
  .max(MAX_CHECKPOINT_ITEMS, `must hold at most ${MAX_CHECKPOINT_ITEMS} items`);

export const checkpointContentSchema = z.object({
  summary: z.object({
    goal: textSchema(MAX_NOTE_CHARS),
    completed: itemsSchema,
    pending: itemsSchema,
    decisions: itemsSchema,
  }),
  resumePointer: z.object({
    nextAction: textSchema(MAX_NOTE_CHARS),
    currentContext: textSchema(4 * MAX_NOTE_CHARS).optional(),
    phase: textSchema(MAX_CHECKPOINT_ITEM_CHARS),
  }),
});
export type CheckpointContent = z.infer<typeof checkpointContentSchema>;

const storedItems = z.array(z.string());

export const checkpointSchema = checkpointContentSchema.extend({
  // These lists have no size limit, because an automatic checkpoint appends to the agent's own items.
  summary: z.object({
    goal: z.string(),
    completed: storedItems,
    pending: storedItems,
    decisions: storedItems,
  }),
  checkpointId: z.uuid(),
  missionId: z.uuid(),
  agentId: z.uuid(),
  automatic: z
    .boolean()
    .describe("Made by Agora, from the agent's own last checkpoint and its later effects."),
  tokensUsed: z.int(),
  createdAt: z.iso.datetime(),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;
