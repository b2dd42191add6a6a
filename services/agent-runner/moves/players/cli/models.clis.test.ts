/** Each CLI's default model is one that its pinned version still offers. */
import { expect, test } from 'vitest';
import { DEFAULT_MODELS } from './index.ts';
import { cachedQuery } from './query.ts';
import { createUser } from './testing/real-clis.ts';

const outputOf = async (cli: string, ...args: string[]) =>
  (await cachedQuery(cli, createUser('http://127.0.0.1:1').env)(args)).stdout;

test('codex lists its default model, and proposes no upgrade from it', async () => {
  const { models } = JSON.parse(await outputOf('codex', 'debug', 'models', '--bundled'));
  const entry = models.find(({ slug }: { slug: string }) => slug === DEFAULT_MODELS.codex);
  expect(entry).toMatchObject({ visibility: 'list', upgrade: null });
});

test('copilot lists its default model', async () => {
  expect(await outputOf('copilot', 'help', 'config')).toContain(`- "${DEFAULT_MODELS.copilot}"`);
});
