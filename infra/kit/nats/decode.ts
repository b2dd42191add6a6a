import { z } from 'zod';
import { anyEventSchema, type LogSpec } from '#contracts';
import { type Logger, messageOf } from '../telemetry/logger.ts';

export interface Unread {
  reason: 'unreadable' | 'later_release';
  error: string;
}

const compiledSchemas = new WeakMap<z.ZodType, z.ZodType>();

/** The same schema, several times as fast on valid input. It is compiled at first use, so a start pays nothing. */
export function compiled<Value>(schema: z.ZodType<Value>): z.ZodType<Value> {
  if (!compiledSchemas.has(schema)) compiledSchemas.set(schema, z.compile(schema));
  return compiledSchemas.get(schema) as z.ZodType<Value>;
}

/** Parses a hint or an entry. One that is unreadable is reported and gives null, so it blocks nothing. */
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

/** Parses a log's event, or says whether it is junk or a later release's. Every reader must judge alike. */
export function readEvent<Event>(spec: LogSpec<Event>, text: string): { event: Event } | Unread {
  let json: unknown;
  try {
    json = JSON.parse(text);
    return { event: compiled(spec.schema).parse(json) };
  } catch (error) {
    return {
      reason: isLaterRelease(spec, json, error) ? 'later_release' : 'unreadable',
      error: causeOf(error),
    };
  }
}

/** A release may add types, fields and values. It never takes a field away, or changes its type. */
function isLaterRelease({ lasting }: LogSpec<unknown>, json: unknown, error: unknown): boolean {
  const whole = anyEventSchema.safeParse(json);
  if (!whole.success || lasting?.safeParse(whole.data.data).success === false) return false;
  return error instanceof z.ZodError && error.issues.every(({ code }) => code !== 'invalid_type');
}

export function causeOf(error: unknown): string {
  return error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
}
