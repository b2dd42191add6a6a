import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SERVICE_NAMES } from '#contracts';
import { startStack } from '#harness/stack';

test('a key is made, outlives a restart, is revoked by name, and is in no file or log', async () => {
  const stack = await startStack({
    without: ['mongodb', ...SERVICE_NAMES.filter((name) => name !== 'gateway')],
    env: { AGORA_TOKEN: 'a-long-secret', AGORA_LOG_LEVEL: 'trace' },
  });
  onTestFinished(() => stack.stop());
  const [created, misspelt] = await Promise.all([
    stack.agora('key', 'create', 'Ada', '--scopes=chat,missions', '--budget-usd=2.5', '--rate=30'),
    stack.agora('key', 'create', '--scopes=chat,admin'),
  ]);
  expect(misspelt).toMatchObject({ exitCode: 64, stderr: expect.stringContaining('chat, play, missions') });
  expect(created.stderr).toMatch(/Ada +chat,missions +30\/min +no +\$2\.50/);
  const key = created.stdout;
  const statusOfUse = async () =>
    (await fetch(`${stack.url}/metrics`, { headers: { authorization: `Bearer ${key}` } })).status;

  await stack.restart();
  expect(await statusOfUse()).toBe(403);
  expect((await stack.agora('key', 'revoke', 'Ada')).stdout).toMatch(/^Revoked key_\w+ \(Ada\)/);
  expect(await statusOfUse()).toBe(401);
  const listed = JSON.parse((await stack.agora('key', 'list', '--json')).stdout);
  expect(listed).toMatchObject([{ name: 'Ada', budget_usd: 2.5, revoked_at: expect.any(String) }]);

  const stored = readdirSync(stack.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
    .join();
  expect(stored).toContain(listed[0].id);
  expect(stored + stack.output()).not.toContain(key.slice('pg_'.length));
});
