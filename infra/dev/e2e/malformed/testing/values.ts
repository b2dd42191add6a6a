/** Values that fit a JSON Schema, and ways to spoil them. */
import { createHash } from 'node:crypto';
import fc from 'fast-check';

// biome-ignore lint/suspicious/noExplicitAny: a schema, or whatever was made to fit or break one
export type Json = any;
/** Real ids and values, keyed by the name of the request field that takes them. */
export type Known = Record<string, Json[]>;

/**
 * Multiplies the number of cases. To search longer: FUZZ_TIMES=20 FUZZ_SEED=2 npm run test:slow --
 * infra/dev/e2e/malformed
 */
export const TIMES = Number(process.env.FUZZ_TIMES ?? 1);
const SEED = process.env.FUZZ_SEED ?? '1';

/** Draws repeatable samples. `name` is part of the seed, so each route gets its own cases, in any order of running. */
export function draw<Value>(arbitrary: fc.Arbitrary<Value>, numRuns: number, name = ''): Value[] {
  const seed = createHash('sha256').update(`${SEED} ${name}`).digest().readInt32BE();
  return fc.sample(fc.noBias(arbitrary), { seed, numRuns });
}

/** JSON text that `print` writes verbatim, for input that JSON.stringify could not produce. */
class Raw {
  readonly text: string;
  constructor(text: string) {
    this.text = text;
  }
}

export function print(value: Json): string {
  if (value instanceof Raw) return value.text;
  if (Array.isArray(value)) return `[${value.map(print)}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  return `{${Object.entries(value).map(([name, item]) => `${JSON.stringify(name)}:${print(item)}`)}}`;
}

const UUID = '6f1c1b9e-0000-4000-8000-000000000000';
const base64url = (text: string): string => Buffer.from(text).toString('base64url');
const TIMES_OF_DAY = ['0000-01-01T00:00:00Z', '2026-02-30T00:00:00Z', '9999-12-31T23:59:59.9999999-23:59'];

/** Awkward strings. Each is used both to replace a string and to be inserted into one. */
const BAD_TEXTS = [
  ...['', ' ', '\0', '\ud800', '\udc00', '\r\n', '\u2028', '\u202e', '\ufeff', '😀', 'İ', '\\', '"', "'; --"],
  ...['*', '>', '.', 'a.*', 'a.>', 'a b', '..', '../../x', '/', '%', '%zz', '%00', '%ed%a0%80', '%c0%af'],
  ...['__proto__', 'constructor', 'toString', '$where', '$ne', '(', '[', '{a,', '(?<', 'null', 'NaN'],
  ...['-1', '0', '1.5', '1e999', '2147483648', '9007199254740993', '9'.repeat(400), 'x'.repeat(5000)],
  ...[UUID, UUID.toUpperCase(), ...TIMES_OF_DAY, '+275760-09-13T00:00:00.000Z'],
  ...[...TIMES_OF_DAY.map((time) => `${time} ${UUID}`), '\0', '1e999', '[]', '{"$gt":""}'].map(base64url),
];
const BAD_NUMBERS = [-1, 0, 0.5, 5e-324, 2 ** 31, 2 ** 53 - 1, 1 - 2 ** 53, 2 ** 63, 1e308];
const BAD_JSON = [
  ...['null', 'true', '[]', '{}', '[null]', '-0', '1e999', '{"$ne":null}', '{"$gt":""}', '{"toString":1}'],
  ...['{"__proto__":{"polluted":1}}', '{"constructor":{"prototype":{"polluted":1}}}', '{"\\u0000.$":1}'],
  '['.repeat(15_000) + ']'.repeat(15_000),
  `${'{"a":'.repeat(8000)}1${'}'.repeat(8000)}`,
].map((text) => new Raw(text));

export const badText = fc.oneof(
  { weight: 9, arbitrary: fc.constantFrom(...BAD_TEXTS) },
  { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
);
const badValue = fc.oneof(badText, fc.constantFrom<Json>(...BAD_NUMBERS, ...BAD_JSON));

export function fitting(schema: Json, known: Known, name = ''): fc.Arbitrary<Json> {
  const choices = schema.anyOf ?? schema.oneOf;
  if ('const' in schema) return fc.constant(schema.const);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (Object.hasOwn(known, name)) return fc.constantFrom(...known[name]!);
  if (choices) return fc.oneof(...choices.map((choice: Json) => fitting(choice, known)));
  const min = Math.max(0, schema.minimum ?? 1);
  switch ([schema.type].flat()[0]) {
    case 'object':
      return fittingObject(schema, known);
    case 'array': {
      const minLength = schema.minItems ?? 0;
      return fc.array(fitting(schema.items ?? {}, known), { minLength, maxLength: minLength + 2 });
    }
    case 'string':
      if (schema.format === 'uuid') return fc.uuid({ version: 4 });
      return schema.pattern?.startsWith('^') && !/\\[pP]|\(\?[!=<]/.test(schema.pattern)
        ? fc.stringMatching(new RegExp(schema.pattern))
        : fc.stringMatching(/^[a-z]{1,12}$/);
    case 'integer':
    case 'number':
      return fc.integer({ min, max: Math.min(schema.maximum ?? min + 3, min + 3) });
    case 'boolean':
      return fc.boolean();
    default:
      return fc.constant(null);
  }
}

function fittingObject(
  { properties, required = [], additionalProperties }: Json,
  known: Known,
): fc.Arbitrary<Json> {
  if (!properties && additionalProperties?.type)
    return fc.record({ 'notes.md': fitting(additionalProperties, known) });
  const fields = Object.entries<Json>(properties ?? {}).map(([name, field]) => [
    name,
    fitting(field, known, name),
  ]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: required });
}

/** Generates the value with one thing wrong, at any depth. Most keep their type, to get past the schema's checks. */
export function spoilt(value: Json): fc.Arbitrary<Json> {
  const mostly = (near: fc.Arbitrary<Json>, far: fc.Arbitrary<Json>): fc.Arbitrary<Json> =>
    fc.oneof({ weight: 4, arbitrary: near }, { weight: 1, arbitrary: far });
  if (typeof value === 'number') return mostly(fc.constantFrom(...BAD_NUMBERS), badValue);
  if (typeof value === 'string') {
    const mixed = fc
      .tuple(badText, fc.nat(value.length))
      .map(([bad, at]) => value.slice(0, at) + bad + value.slice(at));
    return mostly(fc.oneof(badText, mixed), badValue);
  }
  if (typeof value !== 'object' || value === null || value instanceof Raw) return badValue;
  const entries = Object.entries<Json>(value);
  const rebuild = (changed: [string, Json][]): Json =>
    Array.isArray(value) ? changed.map(([, item]) => item) : Object.fromEntries(changed);
  const added = fc.tuple(badText, badValue).map((entry) => rebuild([...entries, entry]));
  if (entries.length === 0) return fc.oneof(added, badValue);
  return fc.nat(entries.length - 1).chain((place) => {
    const [name, item] = entries[place]!;
    const without = fc.constant(rebuild(entries.toSpliced(place, 1)));
    const renamed = badText.map((other) => rebuild(entries.with(place, [other, item])));
    return mostly(
      spoilt(item).map((other) => rebuild(entries.with(place, [name, other]))),
      fc.oneof(without, renamed, added, badValue),
    );
  });
}

/** The bytes of a spoilt value, or of something that is no JSON at all. */
export function spoiltBytes(value: Json): fc.Arbitrary<Buffer> {
  const text = print(value);
  const broken = fc.oneof(
    fc.nat(text.length).map((length) => text.slice(0, length)),
    fc.constantFrom(`\ufeff${text}`, text + text, `[${text}]`, Buffer.from(text, 'utf16le')),
    fc.uint8Array(),
  );
  return fc
    .oneof({ weight: 12, arbitrary: spoilt(value).map(print) }, { weight: 1, arbitrary: broken })
    .map((bytes) => Buffer.from(bytes));
}
