import { z } from 'zod';
import { wholeNumber } from '#kit';

const URL_RULE = 'must look like wss://playground.example, with or without /bot';

export const roomsConfigSchema = z.object({
  AGORA_PLAYGROUND_URL: z
    .url({ protocol: /^(ws|http)s?$/, error: URL_RULE })
    .optional()
    .describe("Another Playground for callers to join, in place of this stack's own."),
  AGORA_PLAYGROUND_TOKEN: z.string().optional().describe('The token for that Playground.'),
  AGORA_A2A_MAX_SOCKETS: wholeNumber(1, 5000).default(500).describe('Sockets in the rooms, on each replica.'),
  AGORA_A2A_IDLE_MS: wholeNumber(100, 86_400_000)
    .default(600_000)
    .describe('How long an unused context stays in its room.'),
});
export type RoomsConfig = z.infer<typeof roomsConfigSchema>;
