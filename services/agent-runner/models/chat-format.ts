/** Chat Completions as servers really speak it, for a server that has no adapter of its own. */
import type { AssistantModelMessage, JSONValue } from 'ai';
import { pickBy } from 'es-toolkit';
import { z } from 'zod';

/** Servers differ in which of these they demand back in a tool loop and which they refuse, but each takes what it sent. */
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
    z.looseObject({ message: z.looseObject({ tool_calls: z.array(toolCallSchema).nullish() }) }),
  ),
});

/** The response as the adapter can parse it. Its usage has been read, and a garbled one must not cost the answer. */
export function normalized(body: unknown): unknown {
  const { data } = completionSchema.safeParse(body);
  return data ? { ...data, usage: undefined } : body;
}

/** Makes the adapter send the reasoning back in the fields in which it came, and in no other. */
export function withReasoningAsSent(reply: AssistantModelMessage, body: unknown): AssistantModelMessage {
  const sent = completionSchema.safeParse(body).data?.choices[0]?.message;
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
