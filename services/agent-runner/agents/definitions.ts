/** The shape of agora.yaml. Every scalar arrives as the text that was typed, so `5` and `"5"` are the same. */
import { closest } from 'fastest-levenshtein';
import { z } from 'zod';
import { agentIdSchema, moveTimeoutMsSchema } from '#contracts';
import { CLI_NAMES } from '../players/cli/index.ts';
import { RESERVED_IDS } from './built-in.ts';

const MAX_AGENTS = 200;

/** A mapping that refuses unknown keys, and offers the nearest known one. */
function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key; did you mean "${closest(issue.keys[0] ?? '', keys)}"? The keys here are ${keys.join(', ')}`
        : `must be a mapping, with keys among ${keys.join(', ')}`,
  });
}

/** A key with nothing behind it reads as if it were not there. */
function blankAs<Schema extends z.ZodType>(blank: unknown, schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess(
    (value) => (['', '~', 'null', null, undefined].includes(value as string) ? blank : value),
    schema,
  );
}

const text = z.string('must be text').regex(/^[^\0]*$/, 'must not hold a NUL character');
const filled = text.min(1, 'must not be empty');
const number = z.string('must be a number').transform((digits) => Number(digits.replaceAll('_', '')));

const common = {
  description: text.max(200, 'must be at most 200 characters').optional(),
  timeout_ms: blankAs(undefined, number.pipe(moveTimeoutMsSchema).optional()),
  env: blankAs(
    {},
    z.record(
      z.string().regex(/^[A-Za-z_]\w*$/, "is not a variable's name"),
      text,
      'must be a mapping of variables',
    ),
  ),
};

const commandSchema = section({
  kind: z.literal('command'),
  command: z.tuple(
    [filled],
    text,
    'must be a list of a program and its arguments, such as [python3, bot.py]',
  ),
  cwd: blankAs('.', filled),
  files: blankAs([], z.array(filled, 'must be a list of paths or patterns, such as ["*.py"]')),
  ...common,
});

const cliSchema = section({
  kind: z.literal('cli'),
  cli: z.enum(CLI_NAMES, `must be one of ${CLI_NAMES.join(', ')}`),
  model: blankAs(undefined, text.regex(/^[^-\s]\S{0,199}$/, "must be a model's name").optional()),
  ...common,
});

const kinds = [commandSchema, cliSchema] as const;
const KIND_RULE = `needs a kind, one of ${kinds.map((kind) => kind.shape.kind.value).join(', ')}`;
const definitionSchema = z.discriminatedUnion('kind', kinds, KIND_RULE);
export type Definition = z.infer<typeof definitionSchema>;

const idSchema = agentIdSchema.refine(
  (id) => !RESERVED_IDS.includes(id),
  'is the name of a built-in agent; choose another',
);

export const agentsFileSchema = blankAs(
  {},
  section({
    version: z.literal('1', 'must be 1, the only version that this release reads').optional(),
    agents: blankAs(
      {},
      z
        .record(idSchema, definitionSchema, 'must be a mapping from ids to agents')
        .refine(
          (agents) => Object.keys(agents).length <= MAX_AGENTS,
          `must hold at most ${MAX_AGENTS} agents`,
        ),
    ),
  }),
);
