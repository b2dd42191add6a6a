/** Handles the ways in which openai-compatible servers deviate from the Chat Completions format. */
import type { AssistantModelMessage, JSONValue } from 'ai';
import { isPlainObject, partition, pickBy } from 'es-toolkit';
import { z } from 'zod';

/** The fields in which servers return reasoning. In a tool loop, a server is sent back only the fields that it sent. */
export const REASONING_FIELDS = [
  'reasoning',
  'reasoning_content',
  'reasoning_details',
  'thinking_blocks',
  'extra_content',
];

const toolCallSchema = z.looseObject({
  id: z.coerce.string().nullish(),
  // Some servers give the arguments as an object, or leave them out when there are none.
  function: z.looseObject({
    arguments: z
      .unknown()
      .optional()
      .transform((given) => (typeof given === 'string' ? given : JSON.stringify(given ?? {}))),
  }),
});

const completionSchema = z.looseObject({
  choices: z.array(
    z.looseObject({
      message: z.looseObject({ tool_calls: z.array(toolCallSchema).nullish() }),
      native_finish_reason: z.string().optional().catch(undefined),
    }),
  ),
});

/**
 * Rewrites a response for the adapter. Only the reply is kept, so that a malformed extra field cannot break parsing.
 */
export function normalized(body: unknown): unknown {
  const choice = firstChoice(body);
  if (!choice) return body;
  const { role: _role, content, ...message } = choice.message;
  const parts = Array.isArray(content) ? partition(content, (part) => part?.type === 'text') : undefined;
  // A server that fills several reasoning fields puts the same text in each, so take the first.
  const reasoning = [...REASONING_FIELDS.map((name) => message[name]), parts?.[1]].map(wordsIn).find(Boolean);
  const reply = { ...message, content: parts?.[0] ?? content, reasoning, reasoning_content: undefined };
  return { choices: [{ finish_reason: choice.finish_reason, message: reply }] };
}

export function nativeFinishReason(body: unknown): string | undefined {
  return firstChoice(body)?.native_finish_reason;
}

function firstChoice(body: unknown): z.infer<typeof completionSchema>['choices'][number] | undefined {
  return completionSchema.safeParse(body).data?.choices[0];
}

/** The text of a reasoning field, which is a string or a list of parts. Encrypted parts have no text. */
function wordsIn(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(wordsIn).filter(Boolean).join('\n');
  return isPlainObject(value) ? wordsIn(value.text ?? value.thinking ?? value.summary) : '';
}

/** Stores the reasoning so that the adapter sends it back in exactly the fields in which the server sent it. */
export function withReasoningAsSent(reply: AssistantModelMessage, body: unknown): AssistantModelMessage {
  const sent = firstChoice(body)?.message;
  if (!sent || typeof reply.content === 'string') return reply;
  const calls = [...(sent.tool_calls ?? [])];
  const content = reply.content
    .filter((part) => part.type !== 'reasoning')
    .map((part) =>
      part.type === 'tool-call' ? { ...part, providerOptions: reasoningIn(calls.shift()) } : part,
    );
  return { ...reply, content, providerOptions: reasoningIn(sent) };
}

function reasoningIn(fields: Record<string, unknown> = {}): AssistantModelMessage['providerOptions'] {
  const found = pickBy(fields, (value, name) => value !== null && REASONING_FIELDS.includes(name));
  return Object.keys(found).length > 0 ? { openaiCompatible: found as Record<string, JSONValue> } : undefined;
}
