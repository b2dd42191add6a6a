/** Schemas for the values in agora.yaml. Each error message states the rule that the value broke. */
import { closest } from 'fastest-levenshtein';
import { z } from 'zod';

const MAX_PROMPT_LENGTH = 8000;
const MAX_PRICE_USD = 100_000;
const MIN_CONTEXT_TOKENS = 256;
const MAX_CONTEXT_TOKENS = 10_000_000;

/** Overrides for the JSON Schema that editors use. We parse every scalar as a string, but editors see YAML's types. */
export const forEditors = z.registry<z.core.JSONSchema.JSONSchema>();

export function shownAs<Schema extends z.ZodType>(
  schema: Schema,
  shown: z.core.JSONSchema.JSONSchema,
): Schema {
  forEditors.add(schema, shown);
  return schema;
}

/** The schema of a YAML mapping. It rejects an unknown key, and suggests the most similar known key. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key; did you mean "${closest(issue.keys[0] ?? '', keys)}"? The keys here are ${keys.join(', ')}`
        : `must be a mapping, with keys among ${keys.join(', ')}`,
  });
}

/** Uses `blank` as the value of a key that is missing, empty or null. */
export function blankAs<Schema extends z.ZodType>(
  blank: unknown,
  schema: Schema,
): z.ZodType<z.output<Schema>> {
  const orBlank = z.preprocess(
    (value) => (['', '~', 'null', null, undefined].includes(value as string) ? blank : value),
    schema,
  );
  if (typeof blank === 'string') return shownAs(orBlank, { default: blank });
  return blank && !Array.isArray(blank) ? shownAs(orBlank, { type: ['object', 'null'] }) : orBlank;
}

export function optional<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> {
  return blankAs(undefined, schema.optional());
}

export const text = shownAs(z.string('must be text').regex(/^[^\0]*$/, 'must not hold a NUL character'), {
  type: ['string', 'number', 'boolean'],
  pattern: undefined,
});
export const flag = shownAs(z.stringbool({ error: 'must be true or false' }), { type: 'boolean' });
export const filled = text.min(1, 'must not be empty');
const number = z
  .string('must be a number')
  .transform((digits) => Number(digits.replaceAll('_', '').trim() || Number.NaN));

export const modelName = z
  .string("must be a model's name")
  .regex(/^[^-\s\0][^\s\0]{0,199}$/, "must be a model's name");

export function between(min: number, max: number, what: string): z.ZodType<number> {
  const rule = `must be ${what} from ${min} to ${max}`;
  return numeric(z.number(rule).min(min, rule).max(max, rule));
}

export function numeric(schema: z.ZodNumber): z.ZodType<number> {
  const { type, minimum, maximum } = z.toJSONSchema(schema);
  return shownAs(number.pipe(schema), { type, minimum, maximum });
}

export function count(max: number, min = 1): z.ZodType<number> {
  const whole = between(min, max, 'a whole number').refine(Number.isInteger, 'must be a whole number');
  return shownAs(whole, { type: 'integer' });
}

const dollars = optional(between(0, MAX_PRICE_USD, 'a plain number of dollars, such as 2.5,'));
export const priceSchema = section({
  input: dollars.describe('Dollars for a million tokens in. It goes with `output`.'),
  output: dollars.describe('Dollars for a million tokens out, reasoning included.'),
  cached_input: dollars.describe(
    "Dollars for a million tokens read from the cache. Unless set, `input` at the model's listed discount, if any.",
  ),
  cache_write: dollars.describe(
    "Dollars for a million tokens written to the cache. Unless set, `input` at the model's listed surcharge, if any.",
  ),
  call: dollars.describe('Dollars for each call, on top. `call: 0` alone says that it is free.'),
})
  .refine(
    ({ input, output }) => (input === undefined) === (output === undefined),
    'needs both input and output',
  )
  .refine(
    ({ input, cached_input, cache_write }) =>
      input !== undefined || (cached_input ?? cache_write) === undefined,
    'needs input and output beside the rates for the cache',
  )
  .refine(
    ({ input, output, call }) => (input ?? output ?? call) !== undefined,
    'needs input and output, or call',
  )
  .transform(({ input = 0, output = 0, call = 0, ...cache }) => ({ input, output, call, ...cache }));

export const env = blankAs(
  {},
  z.record(
    z.string().regex(/^[A-Za-z_]\w*$/, "is not a variable's name"),
    text,
    'must be a mapping of variables',
  ),
);

export const headers = z.record(
  z.string().regex(/^[\w-]+$/, "is not a header's name"),
  text.regex(/^[^\r\n]*$/, 'must be one line'),
  'must be a mapping of headers',
);

export const contextTokens = count(MAX_CONTEXT_TOKENS, MIN_CONTEXT_TOKENS);

export const promptText = text
  .max(MAX_PROMPT_LENGTH, `must be at most ${MAX_PROMPT_LENGTH} characters`)
  .refine((prompt) => !prompt.includes('\ufffd'), 'holds bytes that are not UTF-8; save the file as UTF-8');

export const command = z
  .tuple([filled], text, 'must be a list of a program and its arguments, such as [python3, bot.py]')
  .describe('The program and its arguments, run with no shell.');
