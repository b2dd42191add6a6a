import { z } from 'zod';
import { type Logger, messageOf } from './logger.ts';

/** Parses a message from the bus. One that is unreadable is reported and gives null, so it blocks nothing. */
export function decode<Value>(
  schema: z.ZodType<Value>,
  message: { subject: string; string(): string },
  log: Logger,
): Value | null {
  try {
    return schema.parse(JSON.parse(message.string()));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    log.error({ subject: message.subject }, `Set aside an unreadable message: ${cause}`);
    return null;
  }
}
