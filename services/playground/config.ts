import { z } from 'zod';
import { backendConfigSchema, serviceConfigSchema } from '#kit';

export const playgroundConfigSchema = serviceConfigSchema.extend({
  ...backendConfigSchema.shape,
  AGORA_WORLD: z.string().optional().describe('A file with your own rooms, in place of the built-in ones.'),
});
export type PlaygroundConfig = z.infer<typeof playgroundConfigSchema>;

export const LIMITS = {
  maxFrameBytes: 64 * 1024,
  /** A socket with this many bytes waiting for its client to read them is closed. */
  maxUnsentBytes: 4 * 1024 * 1024,
  maxSockets: 5000,
  /** The most sockets from one address that have not logged in: spectators, and bots before their `auth`. */
  maxAnonymousPerAddress: 512,
  loginWithinMs: 10_000,
  /** How often each socket is pinged. One that sends nothing between two pings, not even a pong, is closed. */
  pingEveryMs: 15_000,
  recheckKeyEveryMs: 15_000,
  maxVisitsPerOwner: 5,
  maxNamesPerKey: 100,
  /** The limit on names for all callers without a key, together. */
  maxSharedNames: 5000,
  restIdleMs: 30 * 60_000,
  sweepEveryMs: 1000,
  /** How long a replica may fail to answer before its visits are ended. This allows for reconnecting to NATS. */
  replicaSilenceMs: 3000,
};
export type Limits = typeof LIMITS;
