import { z } from 'zod';
import type { LogSpec } from '#contracts';
import { type Logger, messageOf } from '../telemetry/logger.ts';

const compiledSchemas = new WeakMap<z.ZodType, z.ZodType>();

/** A compiled copy of the schema, several times as fast on valid input. It is made on first use, and cached. */
export function compiled<Value>(schema: z.ZodType<Value>): z.ZodType<Value> {
  if (!compiledSchemas.has(schema)) compiledSchemas.set(schema, z.compile(schema));
  return compiledSchemas.get(schema) as z.ZodType<Value>;
}

/** Parses a notification or a bucket's entry. An unreadable one is logged, and the result is null. */
export function decode<Value>(
  schema: z.ZodType<Value>,
  message: { subject: string; string(): string },
  log: Logger,
): Value | null {
  try {
    return compiled(schema).parse(JSON.parse(message.string()));
  } catch (error) {
    log.error({ subject: message.subject }, `Passed over an unreadable message: ${causeOf(error)}`);
    return null;
  }
}

/** Parses a log's event, or says why it is unreadable. */
export function readEvent<Event>(spec: LogSpec<Event>, text: string): { event: Event } | { error: string } {
  try {
    return { event: compiled(spec.schema).parse(JSON.parse(text)) };
  } catch (error) {
    return { error: causeOf(error) };
  }
}

export function causeOf(error: unknown): string {
  return error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
}
