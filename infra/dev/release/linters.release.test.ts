/** What Biome cannot read. These linters come from conda-forge, with the other tools of the release tests. */
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, inject, test } from 'vitest';
import { packageRoot } from '#kit';

test.each([
  'actionlint .github/workflows/ci.yml',
  'ruff check --no-cache --config examples/ruff.toml examples agents',
  'ruff format --no-cache --config examples/ruff.toml --diff examples agents',
])('%s', async (command) => {
  const [program, ...args] = command.split(' ');
  const options = { cwd: packageRoot, reject: false, all: true } as const;
  const { exitCode, all } = await execa(join(inject('toolsBin'), program!), args, options);
  expect(exitCode, all).toBe(0);
});
