import { z } from 'zod';
import { wholeNumber } from '#kit';

const URL_RULE = 'must look like wss://playground.example, with or without /bot';

export const roomsConfigSchema = z.object({
  /** Another Playground, in place of this stack's own. */
  AGORA_PLAYGROUND_URL: z.url({ protocol: /^(ws|http)s?$/, error: URL_RULE }).optional(),
  AGORA_PLAYGROUND_TOKEN: z.string().optional(),
  AGORA_A2A_MAX_SOCKETS: wholeNumber(1, 5000).default(500),
  /** A context that has not been used for this long leaves the Playground, until it is used again. */
  AGORA_A2A_IDLE_MS: wholeNumber(100, 86_400_000).default(600_000),
});
export type RoomsConfig = z.infer<typeof roomsConfigSchema>;
