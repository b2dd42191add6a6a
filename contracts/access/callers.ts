/** Callers from outside. Only the gateway creates and checks keys, and the other services ask the gateway. */
import { z } from 'zod';
import { request } from '../bus/specs.ts';
import { startRequestSchema, startResponseSchema } from '../match/http.ts';
import { matchIdSchema } from '../match/match.ts';
import { fileContentSchema } from '../squad/files.ts';
import { missionCreatedSchema, raisedLimitsSchema } from '../squad/http.ts';
import { goalSchema, missionIdSchema } from '../squad/mission.ts';

const SCOPES = ['chat', 'play', 'missions'] as const;
export const scopeSchema = z.enum(SCOPES, `a scope is one of ${SCOPES.join(', ')}`);
export type Scope = z.infer<typeof scopeSchema>;

/** The caller id for AGORA_TOKEN. While AGORA_TOKEN is unset, a caller without credentials has this id too. */
export const OPERATOR_ID = 'operator';

export const callerSchema = z.object({
  id: z
    .string()
    .regex(/^[\w-]{1,64}$/)
    .describe(
      'The owner of its names, tasks and missions. Without AGORA_TOKEN, each token and each browser is its own caller.',
    ),
  isKey: z
    .boolean()
    .describe('False for the operator, a browser, and for any token where there is no AGORA_TOKEN.'),
  name: z.string().nullable().describe("A key's name."),
  scopes: z.array(scopeSchema),
});
export type Caller = z.infer<typeof callerSchema>;

/**
 * Asks the gateway who a token or cookie belongs to. Refuses with 401 for wrong, revoked or missing credentials, and
 * with 429 over a key's rate or after many wrong tokens.
 */
export const IDENTIFY_CALLER = request(
  'gateway',
  'identify',
  z.object({
    token: z.string().max(1000).optional().describe('A key, AGORA_TOKEN, or what `delegatedToken` gave.'),
    cookie: z
      .string()
      .max(16_000)
      .optional()
      .describe('The Cookie header. It is used only if there is no token.'),
    isCounted: z.boolean().describe("Whether this counts against the key's rate. A mere re-check does not."),
    address: z
      .string()
      .optional()
      .describe("The client's address, for a token that did not reach the gateway in a header."),
  }),
  callerSchema,
);

/** Creates a key for an anonymous caller. 403 unless the operator allows it, and 429 after 5 an hour per address. */
export const REGISTER_CALLER = request(
  'gateway',
  'register',
  z.object({ name: z.string(), address: z.string() }),
  z.object({ caller: callerSchema, token: z.string() }),
);

const onBehalf = z.object({ callerId: callerSchema.shape.id });

/** Like START_MATCH, but 403 unless the caller's scopes, permission to play paid agents and budget allow it. */
export const START_MATCH_FOR = {
  ...request(
    'gateway',
    'start-match',
    onBehalf.extend({ match_id: matchIdSchema, request: startRequestSchema }),
    startResponseSchema,
  ),
  timeoutMs: 20_000,
};

/** Asked before each of a caller's moves: 403 once its key is revoked, or the match has used up its budget. */
export const MAY_PLAY_ON = request(
  'gateway',
  'may-play-on',
  onBehalf.extend({ match_id: matchIdSchema }),
  z.null(),
);

/** Like CREATE_MISSION, but the caller owns the mission and its budget is reserved from the caller's key, or 403. */
export const START_MISSION_FOR = {
  ...request(
    'gateway',
    'start-mission',
    onBehalf.extend({
      missionId: missionIdSchema,
      goal: goalSchema,
      limits: raisedLimitsSchema,
      files: z.array(fileContentSchema),
    }),
    missionCreatedSchema,
  ),
  timeoutMs: 20_000,
};
