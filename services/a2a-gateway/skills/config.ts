import type { z } from 'zod';
import { wholeNumber } from '#kit';
import { roomsConfigSchema } from '../rooms/config.ts';

export const MAX_WAIT_SECONDS = 120;

const waitSchema = wholeNumber(0, MAX_WAIT_SECONDS * 1000);

export const skillsConfigSchema = roomsConfigSchema.extend({
  AGORA_A2A_REPLY_MS: waitSchema
    .default(4000)
    .describe(
      "How long what is said in a room waits for a reply. The original Playground's bots take up to 2.5 s.",
    ),
  AGORA_A2A_ANSWER_MS: waitSchema
    .default(20_000)
    .describe('How long a message to one member waits for its answer.'),
});
export type SkillsConfig = z.infer<typeof skillsConfigSchema>;
