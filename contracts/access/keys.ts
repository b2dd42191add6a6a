/** API keys, with which outside agents chat, play and commission missions. */
import { z } from 'zod';
import { scopeSchema } from './callers.ts';

export const DEFAULT_RATE_PER_MINUTE = 120;
/** What a key is charged for a call when there is no basis for an estimate of its cost. */
export const ASSUMED_CALL_USD = 0.05;
const MAX_RATE_PER_MINUTE = 100_000;
const MAX_KEY_NAME_CHARS = 64;

const NAME_RULE = `a key's name is 1 to ${MAX_KEY_NAME_CHARS} characters, and holds no control character`;
const RATE_RULE = `must be a whole number of requests a minute, from 1 to ${MAX_RATE_PER_MINUTE}`;
const BUDGET_RULE = 'must be a number of dollars from 0 to 1000000';

export const KEY_ID_PREFIX = 'key_';

export function isKeyId(callerId: string | null): boolean {
  return callerId?.startsWith(KEY_ID_PREFIX) ?? false;
}

export const keyIdSchema = z
  .string()
  .regex(/^key_[0-9a-f]{16}$/, 'a key\'s id is "key_" and 16 hex digits, as `agora key list` shows it');

export const keyNameSchema = z
  .string(NAME_RULE)
  .trim()
  .min(1, NAME_RULE)
  .max(MAX_KEY_NAME_CHARS, NAME_RULE)
  .regex(/^\P{Cc}*$/u, NAME_RULE);

// A request for a new key. Strict, because a misspelt limit would silently leave the default in force.
export const keyRequestSchema = z.strictObject({
  name: keyNameSchema.optional().describe("Defaults to the key's id."),
  scopes: z.array(scopeSchema).min(1, 'give at least one of chat, play, missions').default(['chat', 'play']),
  rate_per_minute: z
    .int(RATE_RULE)
    .min(1, RATE_RULE)
    .max(MAX_RATE_PER_MINUTE, RATE_RULE)
    .default(DEFAULT_RATE_PER_MINUTE),
  budget_usd: z
    .number(BUDGET_RULE)
    .min(0, BUDGET_RULE)
    .max(1_000_000, BUDGET_RULE)
    .default(0)
    .describe('What its missions and matches may spend, in all.'),
  paid_agents: z.boolean().default(false).describe('Whether it may play agents not known to be free.'),
});
export type KeyRequest = z.infer<typeof keyRequestSchema>;

export const keySchema = z.object({
  id: keyIdSchema,
  name: z.string(),
  scopes: z.array(scopeSchema),
  rate_per_minute: z.int(),
  budget_usd: z.number(),
  paid_agents: z.boolean(),
  self_registered: z.boolean(),
  spent_usd: z.number().describe('Spent by its missions and matches that have ended.'),
  set_aside_usd: z.number().describe('Reserved for its missions and matches that have not ended.'),
  created_at: z.iso.datetime(),
  revoked_at: z.iso.datetime().nullable(),
});
export type Key = z.infer<typeof keySchema>;

export const keyCreatedSchema = keySchema.extend({
  key: z.string().describe('The secret. It is shown this once.'),
});
export type KeyCreated = z.infer<typeof keyCreatedSchema>;

/** A part of a key's budget that is reserved for a mission or match until it ends. */
const holdSchema = z.object({
  kind: z.enum(['mission', 'match']),
  id: z.uuid(),
  usd: z.number(),
  asked_at: z.iso.datetime(),
  /** For a match with a paid agent: what a call of each seat is charged when its cost is not known. */
  call_usd: z.object({ X: z.number(), O: z.number() }).optional(),
});
export type Hold = z.infer<typeof holdSchema>;

/** A key as stored. One entry holds its limits and its spending, so a single compare-and-set updates both. */
export const storedKeySchema = keySchema
  .omit({ set_aside_usd: true })
  .extend({ version: z.literal(1), hash: z.string(), holds: z.array(holdSchema) });
export type StoredKey = z.infer<typeof storedKeySchema>;
