import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser, openTab } from '#harness/browser';
import { scratchFolder } from '#harness/run';
import { startStack } from '#harness/stack';
import { callTool, startScriptedModel } from '../../infra/cli/demo/scripted-model.ts';

const FILES = {
  '.git/info/exclude': 'mine.txt',
  '.gitignore': 'build/',
  '.env': 'KEY=1',
  '.env.example': 'KEY=',
  'build/a.js': '',
  'build/.npmrc': '',
  'mine.txt': '',
};

test('the form and an upload leave out secret and ignored files until asked, and the mission can be deleted', async () => {
  const folder = join(scratchFolder('picked'), 'app');
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const model = await startScriptedModel(() => callTool('askUser', { question: 'And now?' }));
  onTestFinished(() => model.stop());
  const local = {
    kind: 'api',
    provider: 'openai-compatible',
    base_url: `${model.url}/v1`,
    model: 'scripted',
  };
  const agents = JSON.stringify({ agents: { local }, squad: { default: { agent: 'local' } } });
  const stack = await startStack({ agents, without: ['history', 'analyst'] });
  onTestFinished(() => stack.stop());
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const { page } = await openTab(browser, { baseURL: stack.url });
  const button = (name: string) => page.getByRole('button', { name, exact: true });

  await page.goto('/missions');
  await page.getByLabel('Goal').fill('Look around');
  await page.getByLabel('Add a folder').setInputFiles(folder);
  await button('Add anyway: app/build/').click();
  await button('Add anyway: app/build/.npmrc').waitFor();
  await button('Start mission').click();
  await page.getByRole('navigation', { name: 'Mission' }).getByRole('link', { name: 'Files' }).click();
  await page.getByLabel('Add files').setInputFiles(join(folder, '.env'));
  await button('Add anyway: .env').waitFor();
  expect(await page.getByRole('rowheader').allInnerTexts()).toEqual([
    'app/.env.example',
    'app/.gitignore',
    'app/build/a.js',
  ]);

  const route = `${stack.url}/api${new URL(page.url()).pathname}`;
  await button('Delete').click();
  expect((await fetch(route)).status).toBe(200);
  await button('Delete the mission').click();
  await page.waitForURL('**/missions');
  expect((await fetch(route)).status).toBe(404);
});
