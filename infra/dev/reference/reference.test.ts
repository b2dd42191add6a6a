import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { packageRoot } from '#kit';
import { OTHER_VARIABLES } from './other-variables.ts';
import { PAGES, REFERENCE_FOLDER } from './pages.ts';
import { variablesByReader } from './variables.ts';

test.each(Object.entries(PAGES))('docs/reference/%s is what the schemas give', async (name, write) => {
  const written = readFileSync(join(REFERENCE_FOLDER, name), 'utf8');
  expect(written, `docs/reference/${name} is stale. Run \`npm run reference\``).toBe(await write());
});

test('every page that says it is generated is still written by the generator', () => {
  const [notice = ''] =
    readFileSync(join(REFERENCE_FOLDER, 'routes.md'), 'utf8').match(/^.*npm run reference.*$/m) ?? [];
  const generated = readdirSync(REFERENCE_FOLDER).filter((name) =>
    readFileSync(join(REFERENCE_FOLDER, name), 'utf8').includes(notice),
  );
  expect(generated.sort()).toEqual(Object.keys(PAGES).sort());
});

test('the reference lists exactly the variables that the product names', async () => {
  const files = globSync(['{contracts,infra,services}/**/*.{ts,js,conf}', 'docker-compose.yml'], {
    cwd: packageRoot,
    absolute: true,
    ignore: ['**/{node_modules,testing}/**', '**/*.test.ts', 'infra/dev/**'],
  });
  const text = files.map((file) => readFileSync(file, 'utf8')).join('\n');
  const constants: string[] = text.match(/(?<=const )AGORA_\w+/g) ?? [];
  const named = text.match(/\bAGORA_\w*[A-Z]\b/g)!.filter((name) => !constants.includes(name));
  const listed = [
    ...(await variablesByReader()).flatMap(([, fields]) => fields.map(({ name }) => name)),
    ...Object.values(OTHER_VARIABLES).flatMap(Object.keys),
  ].filter((name) => name.startsWith('AGORA_'));
  const remedy = 'A variable belongs in a config schema, or in infra/dev/reference/other-variables.ts';
  expect(new Set(listed), remedy).toEqual(new Set(named));
});

test('the routes page marks the fields that a reply may lack', () => {
  const routes = readFileSync(join(REFERENCE_FOLDER, 'routes.md'), 'utf8');
  expect(routes).toContain('Gives `agentId`, `missionId`, `agentToken` (optional).');
});
