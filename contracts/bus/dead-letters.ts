/** Dead letters: messages that a service could not handle, kept until the operator retries or drops them. */
import { z } from 'zod';

export const MAX_DEAD_LETTERS = 1000;

/** The `consumer` of a dead letter that came from a listener and not from a durable consumer. */
export const LISTENERS = 'listeners';

export const deadLetterIdSchema = z
  .string()
  .max(200)
  .regex(
    /^[\w-]+\.[\w-]+\.\w+$/,
    'an id looks like MATCHES.history.17, as given by GET /api/system/set-aside',
  );

export const deadLetterReasonSchema = z
  .enum(['unreadable', 'failed', 'later_release'])
  .describe(
    '`unreadable`: the message is not a valid event. `failed`: its handler failed every time. `later_release`: an event of an unknown type, stored by Agora 0.1.0.',
  );
export type DeadLetterReason = z.infer<typeof deadLetterReasonSchema>;

export const deadLetterSchema = z.object({
  version: z.literal(1),
  id: deadLetterIdSchema,
  stream: z.string(),
  consumer: z
    .string()
    .describe('The service that could not handle the message. Each service stores its own copy.'),
  subject: z.string(),
  seq: z.int().describe("The message's sequence number in the stream."),
  reason: deadLetterReasonSchema,
  error: z.string(),
  size_bytes: z.int(),
  set_aside_at: z.iso.datetime(),
  status: z.enum(['waiting', 'retrying']),
  retries: z.int().describe('How many retries have failed.'),
});
export type DeadLetter = z.infer<typeof deadLetterSchema>;

/** A dead letter's metadata is under `about.<id>`. */
export const DEAD_LETTERS_BUCKET = { name: 'SET_ASIDE', ttlMs: 0, schema: deadLetterSchema };

/** A dead letter's bytes are under `bytes.<id>.<n>`, in pieces, since they may fill a whole NATS message. */
export const DEAD_LETTER_BYTES = {
  ...DEAD_LETTERS_BUCKET,
  schema: z.object({ version: z.literal(1), base64: z.string() }),
};

/** Tells consumers that the operator asked to retry a dead letter. The topic is the stream's name. */
export const RETRY_CHANNEL = { name: 'retry', schema: z.null() };
