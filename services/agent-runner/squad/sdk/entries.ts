/** The few fields that Agora uses of the SDK's transcript, which is a tree in which each entry names its parent. */
import { randomUUID } from 'node:crypto';
import { z } from 'zod';

const blockSchema = z.looseObject({
  type: z.string(),
  id: z.string().optional(),
  name: z.string().optional(),
  tool_use_id: z.string().optional(),
});

export const entrySchema = z.looseObject({
  type: z.string(),
  uuid: z.string(),
  parentUuid: z.string().nullish(),
  isApiErrorMessage: z.boolean().optional(),
  message: z.looseObject({ content: z.union([z.string(), z.array(blockSchema)]) }).optional(),
});
export type Entry = z.infer<typeof entrySchema>;

export interface ToolUse {
  id: string;
  name: string;
  input: unknown;
  entry: Entry;
}

function blocksOf({ message }: Entry): z.infer<typeof blockSchema>[] {
  return Array.isArray(message?.content) ? message.content : [];
}

export function toolUsesOf(entry: Entry): ToolUse[] {
  return blocksOf(entry).flatMap(({ type, id = '', name = '', input }) =>
    type === 'tool_use' ? [{ id, name, input, entry }] : [],
  );
}

export function unansweredIn(entries: readonly Entry[]): ToolUse[] {
  const answered = new Set(entries.flatMap(blocksOf).map((block) => block.tool_use_id));
  return entries.flatMap(toolUsesOf).filter(({ id }) => !answered.has(id));
}

/** Builds a tool result as the SDK would write it: as a child of the entry that holds that tool call. */
export function resultEntry({ id, entry }: ToolUse, outcome: { text: string; isError: boolean }): Entry {
  const { sessionId, cwd, version, userType, entrypoint } = entry;
  const content = [{ type: 'text', text: outcome.text }];
  const result = {
    type: 'tool_result',
    tool_use_id: id,
    content,
    ...(outcome.isError && { is_error: true }),
  };
  return {
    ...{ sessionId, cwd, version, userType, entrypoint, isSidechain: false },
    type: 'user',
    uuid: randomUUID(),
    parentUuid: entry.uuid,
    sourceToolAssistantUUID: entry.uuid,
    timestamp: new Date().toISOString(),
    message: { role: 'user', content: [result] },
  };
}
