/** The transcript of an `api` model: the AI SDK's messages, with each tool's input as the model wrote it. */
import { createHash } from 'node:crypto';
import type { AssistantModelMessage, LanguageModelMiddleware, ModelMessage, ToolCallPart } from 'ai';
import { z } from 'zod';

/** Some servers take only ids of exactly this length. */
const CALL_ID_CHARS = 9;
const MAX_TOOL_NAME_CHARS = 64;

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

export function toolCallsOf(message: ModelMessage | undefined): ToolCallPart[] {
  if (message?.role !== 'assistant' || typeof message.content === 'string') return [];
  return message.content.filter((part) => part.type === 'tool-call');
}

export function isObject(input: unknown): boolean {
  return typeof input === 'object' && input !== null && !Array.isArray(input);
}

/**
 * Local servers repeat or omit the ids of tool calls. The AI SDK takes two calls with one id for the same call,
 * so they are told apart before it sees them.
 */
export function distinctCallIds(history: readonly ModelMessage[]): LanguageModelMiddleware {
  const taken = new Set(history.flatMap(toolCallsOf).map(({ toolCallId }) => toolCallId));
  const distinct = (given: string): string => {
    const spare = createHash('sha256').update(String(taken.size)).digest('hex').slice(0, CALL_ID_CHARS);
    const id = given === '' || taken.has(given) ? spare : given;
    taken.add(id);
    return id;
  };
  return {
    specificationVersion: 'v3',
    async wrapGenerate({ doGenerate }): Promise<Awaited<ReturnType<typeof doGenerate>>> {
      const result = await doGenerate();
      const content = result.content.map((part) =>
        part.type === 'tool-call' ? { ...part, toolCallId: distinct(part.toolCallId) } : part,
      );
      return { ...result, content };
    },
  };
}

/** A provider would refuse the whole conversation for one malformed call in it. */
export function sendable(message: ModelMessage): ModelMessage {
  if (message.role !== 'assistant') return message;
  return mapToolCalls(message, (call) => ({
    ...call,
    toolName: sendableName(call.toolName),
    input: isObject(call.input) ? call.input : {},
  }));
}

export function sendableName(toolName: string): string {
  return toolName.replace(/[^\w-]/g, '_').slice(0, MAX_TOOL_NAME_CHARS) || 'unnamed';
}

export function mapToolCalls(
  message: AssistantModelMessage,
  change: (call: ToolCallPart, index: number) => ToolCallPart,
): AssistantModelMessage {
  if (typeof message.content === 'string') return message;
  let index = 0;
  return {
    ...message,
    content: message.content.map((part) => (part.type === 'tool-call' ? change(part, index++) : part)),
  };
}
