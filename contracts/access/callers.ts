/** Who calls from outside. Only the gateway mints and checks keys; the other services ask it. */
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

/** The id of whoever holds AGORA_TOKEN, and of a caller with no credentials where there is no token. */
export const OPERATOR_ID = 'operator';

export const callerSchema = z.object({
  id: z
    .string()
    .regex(/^[\w-]{1,64}$/)
    .describe(
      'What owns its names, tasks and missions. Where any token is accepted, each is a caller of its own, as is each browser.',
    ),
  isKey: z
    .boolean()
    .describe('False for the operator, a browser, and for any token where there is no AGORA_TOKEN.'),
  name: z.string().nullable().describe("A key's name."),
  scopes: z.array(scopeSchema),
});
export type Caller = z.infer<typeof callerSchema>;

/** 401 for credentials that are wrong, revoked, or missing where a token is set. 429 past the key's rate, or after too many wrong tokens. */
export const IDENTIFY_CALLER = request(
  'gateway',
  'identify',
  z.object({
    token: z.string().max(1000).optional().describe('A key, AGORA_TOKEN, or what `delegatedToken` gave.'),
    cookie: z
      .string()
      .max(16_000)
      .optional()
      .describe('The Cookie header, which counts when there is no token.'),
    isCounted: z.boolean().describe("Whether this counts against the key's rate. A mere re-check does not."),
    address: z
      .string()
      .optional()
      .describe('Where a token came from that the gateway has not seen in a header.'),
  }),
  callerSchema,
);

/** Mints a key for a stranger. 403 unless the operator allows that; 429 past 5 an hour from one address. */
export const REGISTER_CALLER = request(
  'gateway',
  'register',
  z.object({ name: z.string(), address: z.string() }),
  z.object({ caller: callerSchema, token: z.string() }),
);

const onBehalf = z.object({ callerId: callerSchema.shape.id });

/** As START_MATCH, once the caller's scope, its leave to play paid agents, and its budget allow it. Else 403. */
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

/** As CREATE_MISSION, with the caller as its owner and its budget set aside from the caller's. Else 403. */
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
