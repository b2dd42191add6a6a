/** Parses the JSON commands that clients send. */
import type { z } from 'zod';
import { parseJson } from '#contracts';
import { type Answer, deny, grant } from './answer.ts';

/** Parses a JSON object. Null fields are dropped, since many clients send null for an absent field. */
export function parseObject(text: string): Answer<Record<string, unknown>> {
  const value = parseJson(text);
  if (value === undefined) return deny('INVALID_MESSAGE', 'That is not JSON. Send one JSON object.');
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    return deny('INVALID_MESSAGE', 'Send one JSON object.');
  }
  return grant(Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null)));
}

export function parseFields<Value>(schema: z.ZodType<Value>, given: unknown): Answer<Value> {
  const parsed = schema.safeParse(given);
  if (parsed.success) return grant(parsed.data);
  const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue];
  return deny('INVALID_MESSAGE', path.length > 0 ? `${path.join('.')}: ${message}` : message);
}

export function parseCommand<Value>(schema: z.ZodType<Value>, text: string): Answer<Value> {
  const object = parseObject(text);
  return object.ok ? parseFields(schema, object.value) : object;
}
