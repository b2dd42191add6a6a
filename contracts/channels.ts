import type { z } from 'zod';

/** Hints between services, on plain NATS subjects: heard at once by all who listen, and never stored. */
export interface ChannelSpec<Value> {
  name: string;
  schema: z.ZodType<Value>;
}
