/** One call to an agent, and what can go wrong with it. */
import { z } from 'zod';
import { configIdSchema } from './agents.ts';

/** The size limit for a reply and its reasoning together. */
export const MAX_REPLY_BYTES = 4 * 1024 * 1024;
export const MAX_STDERR_BYTES = 16 * 1024;

export const tokensSchema = z.object({
  input: z.int().describe('Cached input included.'),
  output: z.int().describe('Reasoning included.'),
  cached_input: z.int().optional().describe("The part of `input` that was read from the provider's cache."),
  cache_write: z.int().optional().describe("The part of `input` that was written to the provider's cache."),
  reasoning: z.int().optional().describe('The part of `output` that was reasoning.'),
});
export type Tokens = z.infer<typeof tokensSchema>;

/** Adds up token counts. An optional count, such as `reasoning`, is left out if no call reports it. */
export function totalTokens(counts: readonly Tokens[]): Tokens {
  const total: Tokens = { input: 0, output: 0 };
  for (const kind of tokensSchema.keyof().options) {
    const reported = counts.flatMap((tokens) => tokens[kind] ?? []);
    if (reported.length > 0) total[kind] = reported.reduce((sum, count) => sum + count);
  }
  return total;
}

/** Such as "1,200 in (1,000 cached), 300 out (280 reasoning)". */
export function tokensText({ input, output, cached_input, cache_write, reasoning }: Tokens): string {
  const part = (count: number, name: string): string => `${count.toLocaleString('en')} ${name}`;
  const withParts = (total: string, parts: Record<string, number | undefined>): string => {
    const known = Object.entries(parts).flatMap(([name, count]) => (count ? part(count, name) : []));
    return known.length > 0 ? `${total} (${known.join(', ')})` : total;
  };
  return [
    withParts(part(input, 'in'), { cached: cached_input, 'written to the cache': cache_write }),
    withParts(part(output, 'out'), { reasoning }),
  ].join(', ');
}

export const attemptSchema = z.object({
  id: z.uuid(),
  config_id: configIdSchema.describe('The configuration that really answered.'),
  prompt: z.string().nullable().describe('Null for built-in bots and people.'),
  reply: z.string().describe('What the agent said, without its reasoning.'),
  reasoning: z.string().optional().describe('What the model thought first. It is never read as the move.'),
  abridged: z
    .array(z.enum(['reply', 'reasoning']))
    .optional()
    .describe(
      'The fields that are truncated here. The route of one match, or of one exam answer, gives them whole.',
    ),
  reader_version: z.int().optional().describe('The version of the rules by which the reply was read.'),
  stderr: z.string().nullable(),
  started_at: z.iso.datetime(),
  latency_ms: z.number(),
  model: z.string().nullable().describe('The model that really answered, where it is reported.'),
  // If a provider reports malformed token counts, treat them as unknown and keep the move.
  tokens: tokensSchema.nullable().catch(null),
  cost_usd: z.number().nullable().describe('Null when unknown.'),
});
export type Attempt = z.infer<typeof attemptSchema>;

export const faultKindSchema = z.enum([
  'invalid_reply',
  'column_full',
  'timeout',
  'agent_error',
  'provider_unavailable',
  'provider_refused',
]);
export type FaultKind = z.infer<typeof faultKindSchema>;

export const faultSchema = z.object({
  kind: faultKindSchema.describe(
    'provider_unavailable (429, 5xx, no connection) is temporary; provider_refused (login, quota, unknown model) is not.',
  ),
  message: z.string().describe('Shown to every spectator, so it never quotes what the agent wrote.'),
  cause: z
    .literal('token_limit')
    .optional()
    .describe('Set on an invalid_reply that was cut off at the token limit.'),
  retry_after_ms: z.number().optional().describe('How long the provider asked us to wait.'),
});
export type Fault = z.infer<typeof faultSchema>;
