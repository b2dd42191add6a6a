/** The kinds of value in agora.yaml, each with the rule that its error states. */
import { closest } from 'fastest-levenshtein';
import { z } from 'zod';

const MAX_PROMPT_LENGTH = 8000;
const MAX_PRICE_USD = 100_000;

/** A mapping that refuses unknown keys, and offers the nearest known one. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key; did you mean "${closest(issue.keys[0] ?? '', keys)}"? The keys here are ${keys.join(', ')}`
        : `must be a mapping, with keys among ${keys.join(', ')}`,
  });
}

/** A key with nothing behind it reads as if it were not there. */
export function blankAs<Schema extends z.ZodType>(
  blank: unknown,
  schema: Schema,
): z.ZodType<z.output<Schema>> {
  return z.preprocess(
    (value) => (['', '~', 'null', null, undefined].includes(value as string) ? blank : value),
    schema,
  );
}

export function optional<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> {
  return blankAs(undefined, schema.optional());
}

export const text = z.string('must be text').regex(/^[^\0]*$/, 'must not hold a NUL character');
export const filled = text.min(1, 'must not be empty');
export const number = z
  .string('must be a number')
  .transform((digits) => Number(digits.replaceAll('_', '').trim() || Number.NaN));

export const modelName = z
  .string("must be a model's name")
  .regex(/^[^-\s\0][^\s\0]{0,199}$/, "must be a model's name");

export function between(min: number, max: number, what: string): z.ZodType<number> {
  const rule = `must be ${what} from ${min} to ${max}`;
  return number.pipe(z.number(rule).min(min, rule).max(max, rule));
}

export function count(max: number): z.ZodType<number> {
  return between(1, max, 'a whole number').refine(Number.isInteger, 'must be a whole number');
}

const dollars = optional(between(0, MAX_PRICE_USD, 'a plain number of dollars, such as 2.5,'));
export const priceSchema = section({ input: dollars, output: dollars, call: dollars })
  .refine(
    ({ input, output }) => (input === undefined) === (output === undefined),
    'needs both input and output',
  )
  .refine(
    ({ input, output, call }) => (input ?? output ?? call) !== undefined,
    'needs input and output, or call',
  )
  .transform(({ input = 0, output = 0, call = 0 }) => ({ input, output, call }));

export const env = blankAs(
  {},
  z.record(
    z.string().regex(/^[A-Za-z_]\w*$/, "is not a variable's name"),
    text,
    'must be a mapping of variables',
  ),
);

export const promptText = text.max(MAX_PROMPT_LENGTH, `must be at most ${MAX_PROMPT_LENGTH} characters`);

export const command = z.tuple(
  [filled],
  text,
  'must be a list of a program and its arguments, such as [python3, bot.py]',
);
