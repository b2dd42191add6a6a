import { text } from 'node:stream/consumers';
import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser, openTab } from '#harness/browser';
import { type Stack, startStack } from '#harness/stack';
import { type ScriptedModel, startScriptedModel } from '../../infra/cli/demo/scripted-model.ts';
import { AMENDMENT, agentsFileFor, scoutingScript } from '../testing/squad.ts';

const TOKEN = 'a-token-for-the-mission-tests';
const HTML = '<img src="/injected" onerror="alert(1)">';
const HOSTILE = `${HTML} ![pixel](/injected) [click](javascript:alert(1))`;

let browser: Browser;
let model: ScriptedModel;
let stack: Stack;

beforeAll(async () => {
  model = await startScriptedModel(scoutingScript(HOSTILE));
  browser = await launchBrowser();
  const agents = agentsFileFor(model.url);
  stack = await startStack({ agents, without: ['history', 'analyst'], env: { AGORA_TOKEN: TOKEN } });
});
afterAll(() => Promise.all([browser?.close(), stack?.stop(), model?.stop()]));

function region(page: Page, name: string) {
  return page.getByRole('region', { name, exact: true });
}

function press(page: Page, name: string) {
  return page.getByRole('button', { name, exact: true }).click();
}

function openPart(page: Page, name: string) {
  return page.getByRole('navigation', { name: 'Mission' }).getByRole('link', { name }).click();
}

async function expectInert(place: Locator) {
  await expect.poll(() => place.innerText()).toContain(HTML);
  expect(await place.locator('img, script, a[href^=javascript]').count()).toBe(0);
  expect(await place.page().evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
}

test('a mission is followed through an amendment, a raised budget and a question to its result', async () => {
  const { page, errors } = await openTab(browser, {
    baseURL: stack.url,
    viewport: { width: 375, height: 800 },
  });
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto('/missions');
  await page.getByRole('link', { name: 'Sign in to see missions' }).click();
  await page.locator('input[type=password]').fill(TOKEN);
  await page.keyboard.press('Enter');

  await region(page, 'Models').getByText('scripted-model').first().waitFor();
  await press(page, 'Write a scouting report on minimax');
  await page.getByLabel('Budget, in dollars').fill('0.30');
  const games = { name: 'games.csv', mimeType: 'text/csv', buffer: Buffer.from('perfect,verloren,größer') };
  await page.getByLabel('Add files').setInputFiles(games);
  await press(page, 'Start mission');

  await region(page, 'Question from writer-1').getByText('Who will read the report?').waitFor();
  await page
    .getByRole('navigation', { name: 'Squad' })
    .getByRole('link', { name: /^researcher-1/ })
    .click();
  await page
    .getByRole('list', { name: 'Activity' })
    .getByText(/Write.*findings/)
    .waitFor();
  await page.getByRole('link', { name: 'Checkpoints' }).click();
  await page.reload();
  await page.getByRole('list', { name: 'Checkpoints' }).getByText('Findings saved').first().waitFor();

  await openPart(page, 'Tasks');
  await press(page, 'Amend');
  await page.getByLabel('Amendment', { exact: true }).fill(AMENDMENT);
  await page.keyboard.press('Control+Enter');
  await region(page, 'Paused').getByText('Raise the budget to go on.').waitFor();
  await region(page, 'Completed').getByText('Earlier goal').click();
  await expectInert(region(page, 'Task'));
  await page.getByLabel('Budget, in dollars').fill('2');
  await press(page, 'Resume with these limits');
  await page.getByText('Budget of $2.00').waitFor();
  await page.getByRole('link', { name: /^Write the report.* v2/ }).waitFor();

  await openPart(page, 'Mail');
  await page.getByLabel('Your answer').fill('A club player.');
  await press(page, 'Send answer');
  await region(page, 'Result').getByRole('cell', { name: 'perfect' }).waitFor();
  await expectInert(region(page, 'Result'));
  await page.getByRole('link', { name: /Study its games/ }).click();
  await expectInert(page.getByRole('list', { name: 'Thread', exact: true }));

  await openPart(page, 'Files');
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'notes/findings.md' }).click();
  expect(await text(await (await download).createReadStream())).toContain('größer');
  expect(requests.filter((url) => url.includes('injected'))).toEqual([]);
  expect(errors).toEqual([]);
}, 90_000);

test('an agent is parked, a file added, and the mission paused and cancelled, while the list follows', async () => {
  const options = { baseURL: stack.url, extraHTTPHeaders: { Authorization: `Bearer ${TOKEN}` } };
  const [list, { page, errors }] = [await openTab(browser, options), await openTab(browser, options)];
  await list.page.goto('/missions');
  const created = await page.request.post('/api/missions', { data: { goal: `Scout ${HTML}` } });
  await page.goto(`/missions/${(await created.json()).missionId}`);
  const row = list.page.getByRole('link', { name: `Scout ${HTML}` });
  await row.getByText('1 question').waitFor();

  const director = page.getByRole('navigation', { name: 'Squad' }).getByRole('link', { name: /^director/ });
  await director.click();
  await page.getByRole('button', { name: /^Park director/ }).click();
  await director.getByText('Parked').waitFor();
  await page.getByRole('button', { name: /^Resume director/ }).click();
  await director.getByText('Waiting').waitFor();

  await openPart(page, 'Files');
  const upload = (name: string, content = '') =>
    page
      .getByLabel('Add files')
      .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });
  await upload('a\\b.txt');
  await page.getByText(/^Nothing was added/).waitFor();
  await upload('empty #1.txt');
  await page.getByRole('row', { name: /empty #1.txt 0 B you/ }).waitFor();
  await upload('empty #1.txt', 'new');
  await page.getByText(/^This would replace "empty #1.txt"/).waitFor();
  await press(page, 'Replace');
  await page.getByRole('row', { name: /empty #1.txt 3 B you/ }).waitFor();

  await press(page, 'Pause');
  await row.getByText('Paused', { exact: true }).waitFor();
  await press(page, 'Cancel');
  await press(page, 'End the mission');
  await row.getByText('Cancelled').waitFor();
  // The browser logs the 409 with which the gateway asked before replacing the file.
  expect([...errors, ...list.errors]).toEqual([expect.stringMatching(/status of 409 .*\/files\)$/)]);
}, 90_000);
