import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '#harness/run';
import { draftFolder, finishRestore } from './restored.ts';

test.each([0, 1, 2, 3])('a restore that died after %i of its renames is completed', (renames) => {
  const home = scratchFolder('home');
  const [draft, aside] = [draftFolder(home), join(home, 'aside')];
  const servers = ['nats', 'postgres'];
  for (const [root, text] of Object.entries({ [home]: 'old', [draft]: 'new' })) {
    for (const name of servers) {
      mkdirSync(join(root, name), { recursive: true });
      writeFileSync(join(root, name, 'data'), text);
    }
  }
  mkdirSync(aside);
  const steps = [
    [home, aside, 'nats'],
    [home, aside, 'postgres'],
    [draft, home, 'nats'],
  ] as const;
  for (const [from, to, name] of steps.slice(0, renames)) renameSync(join(from, name), join(to, name));
  writeFileSync(
    join(draft, 'plan.json'),
    JSON.stringify({ servers: renames > 2 ? [] : servers, aside: 'aside' }),
  );

  finishRestore(home);
  const dataIn = (root: string) => servers.map((name) => readFileSync(join(root, name, 'data'), 'utf8'));
  expect([...dataIn(home), ...dataIn(aside), existsSync(draft)]).toEqual(['new', 'new', 'old', 'old', false]);
});
