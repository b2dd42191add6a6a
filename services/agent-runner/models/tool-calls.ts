/** Repairs and detects the malformed tool calls that models and servers produce. */
import { createHash } from 'node:crypto';
import type { AssistantModelMessage, LanguageModelMiddleware, ModelMessage, ToolCallPart } from 'ai';

/** The length of a generated call id. Some servers accept only ids of exactly this length. */
const CALL_ID_CHARS = 9;
const MAX_TOOL_NAME_CHARS = 64;
/** Matches the start of a tool call written as text (JSON, tags, Harmony or Python), and captures the tool's name. */
const WRITTEN_CALL =
  /(?:[{,]\s{0,20}"(?:name|tool|tool_name|function)"\s{0,4}:\s{0,4}"|<tool_call>\s{0,20}|<function=|(?:invoke|<function) name="|\[TOOL_CALLS\]|tool▁(?:sep|call▁begin)｜>|\bto=(?!functions\.)|functions\.|call:|^\s{0,20}\[(?=[\w-]{1,64}\())([\w-]{1,64})/g;

export function toolCallsOf(message: ModelMessage | null | undefined): ToolCallPart[] {
  if (message?.role !== 'assistant' || typeof message.content === 'string') return [];
  return message.content.filter((part) => part.type === 'tool-call');
}

export function isObject(input: unknown): boolean {
  return typeof input === 'object' && input !== null && !Array.isArray(input);
}

/**
 * Middleware that gives each tool call a unique id. Local servers repeat or omit ids, and the AI SDK treats two calls
 * with the same id as one.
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

/** Repairs a message's tool calls before it is sent, because providers reject a conversation with a malformed one. */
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

/** Whether the text contains a call of one of the tools. That happens when the server has no tool-call parser. */
export function hasToolCallAsText(text: string, tools: readonly { name: string }[]): boolean {
  if (tools.length === 0) return false;
  return [...text.matchAll(WRITTEN_CALL)].some(([, called]) => tools.some(({ name }) => name === called));
}
