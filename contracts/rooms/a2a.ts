/** What a2a-gateway stores about the A2A callers that are in the rooms. */
import { z } from 'zod';

const a2aMemberSchema = z.object({
  version: z.literal(1),
  name: z.string(),
  description: z.string(),
  roomId: z.string(),
  heardUntil: z
    .string()
    .describe("The time of the last message that it was given, by the Playground's clock."),
  lastMoveId: z
    .string()
    .nullable()
    .describe('The id of the last move between rooms, so that a restarted task does not repeat it.'),
});
export type A2aMember = z.infer<typeof a2aMemberSchema>;

/** Each A2A context's name and current room. */
export const A2A_MEMBERS_BUCKET = {
  name: 'A2A_MEMBERS',
  ttlMs: 30 * 24 * 3_600_000,
  schema: a2aMemberSchema,
};

/** Which replica of a2a-gateway holds each caller's sockets. */
export const A2A_SOCKET_OWNERS_BUCKET = {
  name: 'A2A_HOLDERS',
  ttlMs: 24 * 3_600_000,
  schema: z.object({ version: z.literal(1), replicaId: z.uuid() }),
};
