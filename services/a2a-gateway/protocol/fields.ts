/** The field schemas that the params of all A2A versions share. */

import { RequestMalformedError } from '@a2a-js/sdk/errors';
import { isPlainObject } from 'es-toolkit';
import { z } from 'zod';
import { describeIssues } from './envelope.ts';

const MAX_ID_LENGTH = 200;
const MAX_PARTS = 100;
const MAX_LIST_ITEMS = 100;
const MAX_URL_LENGTH = 2000;
const MAX_SECRET_LENGTH = 4000;

/** An object schema with ProtoJSON's rules: `task_id` means `taskId`, null means absent, unknown fields are dropped. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.infer<z.ZodObject<Shape>>> {
  return z.preprocess((value) => {
    if (!isPlainObject(value)) return value;
    const given = Object.entries(value).filter(([, item]) => item !== null);
    return Object.fromEntries(given.map(([name, item]) => [camelCase(name), item]));
  }, z.object(shape));
}

/** A short string that may be empty. Optional ids use it, since clients may send "" for an absent id. */
export const label = z
  .string()
  .max(MAX_ID_LENGTH)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must have no control characters');
export const id = label.min(1, 'must not be empty');
export const labels = z.array(z.string().max(MAX_URL_LENGTH)).max(MAX_LIST_ITEMS).optional();
export const jsonObject = z.record(z.string(), z.unknown());
export const metadata = jsonObject.optional();
export const historyLength = z.int().min(0).optional();
export const base64 = z.string().regex(/^[\w+/-]*={0,2}$/, 'must be base64');
export const url = z.string().min(1).max(MAX_URL_LENGTH);
export const authScheme = z.string().regex(/^[\w.+-]{1,64}$/, 'must be a scheme such as Bearer');
/** A webhook's secret is sent in an HTTP header, so it must be printable ASCII. */
export const secret = z
  .string()
  .max(MAX_SECRET_LENGTH)
  .regex(/^[ -~]*$/, 'must be printable ASCII')
  .optional();

export function partsOf<Part>(part: z.ZodType<Part>): z.ZodType<Part[]> {
  // Check the length first, so that a huge list is refused without validating each part.
  return z.array(z.unknown()).min(1, 'must have at least one part').max(MAX_PARTS).pipe(z.array(part));
}

export function messageOf(role: z.ZodType, part: z.ZodType): z.ZodType {
  return fields({
    messageId: id,
    role,
    parts: partsOf(part),
    contextId: label.optional(),
    taskId: label.optional(),
    referenceTaskIds: labels,
    extensions: labels,
    metadata,
  });
}

export function parseParams<Params>(schema: z.ZodType<Params>, params: unknown): Params {
  const parsed = schema.safeParse(params ?? {});
  if (!parsed.success) throw new RequestMalformedError(describeIssues('params', parsed.error));
  return parsed.data;
}

function camelCase(name: string): string {
  return name.replace(/_([a-z])/g, (_all, letter: string) => letter.toUpperCase());
}
