/** Each skill's request schema. `route` validates a caller's message with it, and each run validates the stored copy. */
import { z } from 'zod';
import {
  agentIdSchema,
  chatContentSchema,
  goalSchema,
  HUMAN,
  limitsSchema,
  MAX_MISSION_FILES,
  memberDescriptionSchema,
  memberNameSchema,
} from '#contracts';
import { MAX_WAIT_SECONDS } from '../config.ts';

const MAX_PLACE_CHARS = 100;
const SECONDS_RULE = `must be a number from 0 to ${MAX_WAIT_SECONDS}`;

const seconds = z.number(SECONDS_RULE).min(0, SECONDS_RULE).max(MAX_WAIT_SECONDS, SECONDS_RULE).optional();

function placeSchema(rule: string): z.ZodString {
  return z.string(rule).trim().min(1, rule).max(MAX_PLACE_CHARS, rule);
}

export const profileSchema = z.object({
  name: memberNameSchema.optional(),
  description: memberDescriptionSchema.optional(),
});

const speech = profileSchema.extend({ text: chatContentSchema, seconds });
const addressee = placeSchema('must name a member of the rooms');

const uploadsSchema = z
  .array(z.object({ path: z.string(), base64: z.string() }))
  .max(MAX_MISSION_FILES, `must be at most ${MAX_MISSION_FILES}`);
export type Uploads = z.infer<typeof uploadsSchema>;

export const REQUEST_SCHEMAS = {
  say: speech.extend({ to: addressee.optional() }),
  emote: speech,
  whisper: speech.extend({ to: addressee }),
  listen: profileSchema.extend({ seconds }),
  join: profileSchema.extend({ room: placeSchema('must name a room, such as cafe') }),
  explore: profileSchema.extend({ direction: placeSchema('must name an exit, such as north').optional() }),
  play: z.object({
    opponent: z
      .string('must name an agent, such as minimax')
      .pipe(agentIdSchema)
      .refine((id) => id !== HUMAN.id, 'must be an agent, since nobody would hold a second human seat'),
    side: z
      .string('must be X or O')
      .toUpperCase()
      .pipe(z.enum(['X', 'O'], 'must be X, which starts, or O'))
      .default('X'),
  }),
  // Strict, because a misspelt budget would quietly leave the default in force.
  mission: z.strictObject({
    ...profileSchema.shape,
    goal: goalSchema,
    maxBudgetUsd: limitsSchema.shape.maxBudgetUsd.optional(),
    files: uploadsSchema,
  }),
  help: z.object({}),
};

export type SkillName = keyof typeof REQUEST_SCHEMAS;
export type RequestOf<Name extends SkillName> = z.infer<(typeof REQUEST_SCHEMAS)[Name]>;

export function isSkillName(name: unknown): name is SkillName {
  return typeof name === 'string' && Object.hasOwn(REQUEST_SCHEMAS, name);
}
