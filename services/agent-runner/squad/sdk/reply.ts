/** Reads the token usage and text of a reply from Anthropic's Messages API, whether streamed, whole or cut short. */

import { pickBy } from 'es-toolkit';
import { createParser } from 'eventsource-parser';
import { z } from 'zod';
import { parseJson, type Tokens } from '#contracts';
import { estimatedTokens, type UsageReport, usageIn } from '../../models/usage.ts';

export interface Reply {
  model: string | null;
  /** The usage in the API's own format. Null when the reply ended before reporting any. */
  usage: Record<string, unknown> | null;
  said: string;
  /** The text from which output tokens are estimated: what was streamed, or the whole body if nothing was. */
  written: string;
  isComplete: boolean;
}

const usageSchema = z.record(z.string(), z.unknown());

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
  const reply: Reply = { model: null, usage: null, said: '', written: '', isComplete: false };
  for (const event of eventsIn(body)) {
    const message = event.type === 'message_start' ? event.message : event;
    // Usage figures are running totals, but an event may omit one or give it as 0, so keep the last non-zero value.
    if ('usage' in message && message.usage)
      reply.usage = { ...reply.usage, ...pickBy(message.usage, Boolean) };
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

/** The usage to charge. It is estimated when an API gateway reports none, or when the reply broke off. */
export function chargeableUsage(
  { model, usage, written, isComplete }: Reply,
  request: string,
): (UsageReport & { tokens: Tokens }) | null {
  if (!usage && !isComplete) return null;
  const report = usageIn({ model, usage });
  const { input = 0, output = 0 } = report.tokens ?? {};
  const tokens = {
    ...report.tokens,
    input: input || estimatedTokens(request),
    output: isComplete && output > 0 ? output : Math.max(output, estimatedTokens(written)),
  };
  return { ...report, tokens };
}

function eventsIn(body: string): z.infer<typeof eventSchema>[] {
  const texts = body.trimStart().startsWith('{') ? [body] : [];
  createParser({ onEvent: ({ data }) => texts.push(data) }).feed(`${body}\n\n`);
  return texts.flatMap((text) => parseJson(text, eventSchema) ?? []);
}
