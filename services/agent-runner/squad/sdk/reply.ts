/** Reads what a reply of the Messages API used and said, whether it is streamed, whole or cut short. */
import { createParser } from 'eventsource-parser';
import { z } from 'zod';
import { estimatedTokens } from '../estimate.ts';
import { type Consumption, promptTokensOf } from './prices.ts';

export interface Reply {
  model: string | null;
  /** Null when the reply ended before it said. */
  used: Consumption | null;
  said: string;
  /** All that the model wrote: text, thinking and the input of tools. */
  written: string;
  isComplete: boolean;
}

const count = z.int().min(0).nullish();

const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  cache_creation: z.object({ ephemeral_1h_input_tokens: count }).nullish(),
  server_tool_use: z.object({ web_search_requests: count }).nullish(),
});

const messageSchema = z.object({
  model: z.string().optional(),
  usage: usageSchema.optional(),
  content: z.array(z.object({ text: z.string().default('') })).default([]),
});

const deltaSchema = z.object({ text: z.string(), thinking: z.string(), partial_json: z.string() }).partial();

const eventSchema = z.discriminatedUnion('type', [
  messageSchema.extend({ type: z.literal('message') }),
  z.object({ type: z.literal('message_start'), message: messageSchema }),
  z.object({ type: z.literal('content_block_delta'), delta: deltaSchema }),
  z.object({ type: z.literal('message_delta'), usage: usageSchema }),
  z.object({ type: z.literal('message_stop') }),
]);

export function readReply(body: string): Reply {
  const reply: Reply = { model: null, used: null, said: '', written: '', isComplete: false };
  for (const event of eventsIn(body)) {
    const message = event.type === 'message_start' ? event.message : event;
    if ('usage' in message && message.usage) reply.used = updated(reply.used, message.usage);
    if ('model' in message) reply.model = message.model ?? null;
    if ('content' in message) reply.said += message.content.map(({ text }) => text).join('');
    if (event.type === 'message') reply.written = body;
    if (event.type === 'content_block_delta') {
      reply.said += event.delta.text ?? '';
      reply.written += Object.values(event.delta).join('');
    }
    if (event.type === 'message' || event.type === 'message_stop') reply.isComplete = true;
  }
  return reply;
}

/** What a call is charged for. Some gateways report nothing, and a reply that broke off never gave its length. */
export function consumptionOf({ used, written, isComplete }: Reply, request: string): Consumption | null {
  if (!used && !isComplete) return null;
  const reported = used ?? updated(null, {});
  return {
    ...reported,
    input: promptTokensOf(reported) > 0 ? reported.input : estimatedTokens(request),
    output:
      isComplete && reported.output > 0
        ? reported.output
        : Math.max(reported.output, estimatedTokens(written)),
  };
}

function eventsIn(body: string): z.infer<typeof eventSchema>[] {
  const texts = body.trimStart().startsWith('{') ? [body] : [];
  createParser({ onEvent: ({ data }) => texts.push(data) }).feed(`${body}\n\n`);
  return texts.flatMap((text) => {
    try {
      return eventSchema.safeParse(JSON.parse(text)).data ?? [];
    } catch {
      return [];
    }
  });
}

/** The figures are running totals, and an event may leave out those that have not changed, or give them as 0. */
function updated(before: Consumption | null, usage: z.infer<typeof usageSchema>): Consumption {
  const latest = (now: number | null | undefined, then = 0): number => now || then;
  const cacheWrite1h = latest(usage.cache_creation?.ephemeral_1h_input_tokens, before?.cacheWrite1h);
  const written = latest(
    usage.cache_creation_input_tokens,
    before ? before.cacheWrite5m + before.cacheWrite1h : 0,
  );
  return {
    input: latest(usage.input_tokens, before?.input),
    output: latest(usage.output_tokens, before?.output),
    cacheRead: latest(usage.cache_read_input_tokens, before?.cacheRead),
    cacheWrite5m: Math.max(0, written - cacheWrite1h),
    cacheWrite1h,
    webSearches: latest(usage.server_tool_use?.web_search_requests, before?.webSearches),
  };
}
