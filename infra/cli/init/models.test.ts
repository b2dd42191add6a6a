/** Hosted models retire. After an update of the SDKs or the price table, these tests say which names to replace. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { calcPrice, findProvider } from '@pydantic/genai-prices';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { packageRoot } from '#kit';
import { DEFAULT_MODELS } from '../../../services/agent-runner/moves/players/cli/index.ts';
import { HOSTED_MODELS, type HostedProvider } from './models.ts';

const read = (file: string) => readFileSync(join(packageRoot, file), 'utf8');

/** The type declarations that list each provider's models. OpenRouter's adapter lists none. */
const SDK_LISTS: Partial<Record<HostedProvider, string>> = {
  anthropic: '@anthropic-ai/sdk/resources/messages/messages.d.ts',
  openai: '@ai-sdk/openai/dist/index.d.ts',
  google: '@ai-sdk/google/dist/index.d.ts',
  deepseek: '@ai-sdk/deepseek/dist/index.d.ts',
  groq: '@ai-sdk/groq/dist/index.d.ts',
  mistral: '@ai-sdk/mistral/dist/index.d.ts',
};

function versionOf(model: string) {
  const [, family, major, minor = 0] =
    /^(claude-[a-z]+-|gpt-|gemini-|moonshotai\/kimi-k)(\d)(?:[.-](\d)\b)?/.exec(model) ?? [];
  return family ? { family, version: Number(`${major}.${minor}`) } : null;
}

function problemOf(providerId: HostedProvider, model: string) {
  const list = SDK_LISTS[providerId];
  if (list && !read(`node_modules/${list}`).includes(`'${model}'`)) return 'not in its SDK';
  const priced = calcPrice({}, model, { providerId });
  if (!priced) return 'not in the price table';
  if (priced.model.deprecated) return 'deprecated';
  // Most lists keep retired models, so a model that is a whole version behind counts as retired too.
  const own = versionOf(model);
  const isSuperseded = findProvider({ providerId })!
    .models.map(({ id }) => versionOf(id))
    .some((other) => own && other?.family === own.family && other.version >= own.version + 1);
  return isSuperseded ? 'superseded' : null;
}

test.each(Object.entries(HOSTED_MODELS))(
  "init's model for %s is current and has a price",
  (provider, { model }) => {
    expect(problemOf(provider as HostedProvider, model)).toBeNull();
  },
);

test("so is the Gemini CLI's default; the other CLIs' own lists are checked by test:clis", () => {
  expect(problemOf('google', DEFAULT_MODELS.gemini)).toBeNull();
});

test.each([
  ['anthropic', 'claude-sonnet-4-5', 'not in its SDK'],
  ['openai', 'gpt-5-mini', 'superseded'],
  ['google', 'gemini-2.5-flash', 'superseded'],
  ['mistral', 'magistral-medium-latest', 'deprecated'],
] as const)('the retired %s model %s is caught', (provider, model, problem) => {
  expect(problemOf(provider, model)).toBe(problem);
});

/** An id as it would be typed, in lower case. Prose may speak of a family, such as GPT-5 or gpt-oss. */
const HOSTED_NAME =
  /(?<![\w/-])(?:[a-z-]+\/)?(?:claude-(?:[a-z]+-)?\d|(?:gpt|gemini|grok)-\d|gpt-oss-\d|o\d-(?:mini|pro)|kimi-k\d|llama-\d|deepseek-(?:chat|reasoner|flash|v\d)|(?:mistral|magistral|codestral)-(?:small|medium|large|latest))(?:[\w.-]*\w)?/g;

test('the manual, the examples and the help name no other hosted model', () => {
  const files = globSync(
    [
      'README.md',
      '.env.example',
      'docs/**/*.md',
      '{agents,examples}/*',
      'infra/cli/examples.ts',
      'web/**/*.tsx',
    ],
    { cwd: packageRoot, dot: true },
  );
  const named = files.flatMap((file) =>
    (read(file).match(HOSTED_NAME) ?? []).map((model) => ({ file, model })),
  );
  const current = [
    ...Object.values(HOSTED_MODELS).map(({ model }) => model),
    ...Object.values(DEFAULT_MODELS),
  ];
  expect(named).toContainEqual({
    file: 'docs/guides/rank-models-on-a-budget.md',
    model: HOSTED_MODELS.anthropic.model,
  });
  expect(named.filter(({ model }) => !current.includes(model))).toEqual([]);
});
