/** What must hold on every page. The pages come from the router, so a new one is covered. */
import { gzipSync } from 'node:zlib';
import axe from 'axe-core';
import type { Browser, Page, Route } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Arena } from '#harness/arena';
import { launchBrowser, openTab } from '#harness/browser';
import { type LightStack, startLightStack } from '#harness/light-stack';
import { type ScriptedModel, startScriptedModel } from '../../infra/cli/demo/scripted-model.ts';
import { connectBot } from '../testing/bot.ts';
import { type Contents, fill, populatedOptions } from '../testing/populated-stack.ts';
import { scoutingScript } from '../testing/squad.ts';

const TOKEN = 'a-token-for-the-page-tests';
const OPERATOR = { Authorization: `Bearer ${TOKEN}` };
const MAX_FIRST_SCRIPT_BYTES = 200_000;

declare const window: {
  axe: typeof axe;
  __TSR_ROUTER__: { routesByPath: object; navigate(to: { href: string }): Promise<void> };
};

let browser: Browser;
let model: ScriptedModel;
let stack: LightStack;
let contents: Contents;

beforeAll(async () => {
  [browser, model] = await Promise.all([launchBrowser(), startScriptedModel(scoutingScript(''))]);
  const options = populatedOptions(model.url);
  stack = await startLightStack({ ...options, env: { ...options.env, AGORA_TOKEN: TOKEN } });
  contents = await fill(new Arena(stack.url, OPERATOR));
}, 180_000);
afterAll(() => Promise.all([browser?.close(), stack?.stop(), model?.stop()]));

/** For each route, its addresses to look at, with a text that shows once the data has come. */
function viewsOf(route: string): [path: string, text: string][] {
  const mission = `/missions/${contents.askingMission}`;
  const views: Record<string, Record<string, string>> = {
    '/': { '/': 'Top rated' },
    '/matches/$id': {
      [`/matches/${contents.gradedMatch}?ply=19`]: 'Accuracy',
      [`/matches/${contents.liveMatch}`]: 'ponderer is thinking',
    },
    '/tournaments/$id': { [`/tournaments/${contents.runningTournament}`]: 'Boards' },
    '/exams/$id': {
      [`/exams/${contents.exam}?agent=walker`]: 'walker chose column',
      [`/exams/${contents.exam}?agent=minimax&versus=walker`]: 'minimax chose column',
    },
    '/comparisons/$id': { [`/comparisons/${contents.comparison}`]: 'minimax is better than random' },
    '/leaderboard/$agent': { '/leaderboard/walker': 'Ranked', '/leaderboard/perfect': 'No matches yet' },
    '/missions/$id': {
      [mission]: 'Who will read the report?',
      [`${mission}?tab=tasks`]: 'Write the report',
      [`${mission}?tab=files`]: 'games.csv',
      [`/missions/${contents.endedMission}?tab=mail`]: 'How to beat it',
    },
    '/rooms': { '/rooms': 'Hello from Ada' },
  };
  if (!views[route] && route.includes('$')) throw new Error(`viewsOf needs an address for ${route}`);
  return Object.entries(views[route] ?? { [route]: 'Agora' });
}

async function open(extraHTTPHeaders: Record<string, string> = OPERATOR) {
  const tab = await openTab(browser, { baseURL: stack.url, extraHTTPHeaders });
  onTestFinished(() => tab.page.close());
  return tab;
}

async function routesOf(page: Page) {
  await page.getByRole('main').waitFor();
  const routes = await page.evaluate(() => Object.keys(window.__TSR_ROUTER__.routesByPath));
  expect(routes).toContain('/missions/$id');
  // The sign-in page redirects the operator, so it is checked separately as a visitor.
  return routes.filter((route) => route !== '/sign-in');
}

/** Navigates without a reload, which would take longer than all the checks. */
function go(page: Page, href: string) {
  return page.evaluate((to) => window.__TSR_ROUTER__.navigate(to), { href });
}

function seriousViolations(page: Page, options: axe.RunOptions = {}) {
  return page.evaluate(async (given) => {
    const { violations } = await window.axe.run({ ...given, resultTypes: ['violations'], preload: false });
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, any }) => `${id}: ${html} ${any[0]?.message}`));
  }, options);
}

async function inspect(page: Page, path: string, text: string) {
  await go(page, path);
  await page.getByText(text).filter({ visible: true }).first().waitFor();
  await page.locator('h1').waitFor();
  await expect.poll(() => page.locator('[aria-label^=Loading]').count()).toBe(0);
  expect.soft(await page.getByText('Could not load').count(), path).toBe(0);
  expect.soft(await seriousViolations(page), `${path}, light`).toEqual([]);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect.soft(await page.evaluate(() => document.getAnimations().length), `${path}, motion`).toBe(0);
  expect.soft(await seriousViolations(page, { runOnly: ['color-contrast'] }), `${path}, dark`).toEqual([]);
  await page.setViewportSize({ width: 375, height: 800 });
  expect.soft(await seriousViolations(page), `${path}, dark on a phone`).toEqual([]);
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  await expect.poll(width, { message: `${path}, width` }).toBeLessThanOrEqual(375);
  await page.emulateMedia({ colorScheme: 'light' });
  await page.setViewportSize({ width: 1280, height: 900 });
}

test('every page passes axe in both themes, fits a phone, keeps still and logs no error', async () => {
  (await connectBot(stack.url, 'Ada', TOKEN)).send({ type: 'say', content: 'Hello from Ada' });
  const { page, errors } = await open();
  await page.goto('/');
  await page.evaluate(axe.source);
  for (const [path, text] of (await routesOf(page)).flatMap(viewsOf)) await inspect(page, path, text);
  await inspect(page, '/nowhere', 'Page not found');

  const stranger = await open({});
  await stranger.page.goto('/sign-in');
  await stranger.page.evaluate(axe.source);
  await inspect(stranger.page, '/sign-in', 'Anyone can watch');
  expect([...errors, ...stranger.errors]).toEqual([]);
}, 240_000);

test('every page says that it is loading, then why it cannot, and mends itself', async () => {
  const { page } = await open();
  // However slow the machine, a request that is held must not time out.
  await page.addInitScript(() => {
    AbortSignal.timeout = () => new AbortController().signal;
  });
  const held: Route[] = [];
  let answer = (route: Route): unknown => held.push(route);
  await page.route(/\/api\/(?!session)/, (route) => answer(route));
  await page.goto('/');
  const paths = (await routesOf(page)).map((route) => viewsOf(route)[0]![0]);
  for (const path of paths) {
    await go(page, path);
    await page.locator('[role=status][aria-label^=Loading]').first().waitFor();
  }

  answer = (route) => route.abort();
  await Promise.allSettled(held.map(answer));
  await page.getByText('Connection lost. Reconnecting…').waitFor();
  for (const path of paths) {
    await go(page, path);
    const alert = page.getByRole('alert').filter({ hasText: 'Agora is not answering' });
    await alert.getByRole('button', { name: 'Try again' }).first().waitFor();
  }

  answer = (route) => route.continue();
  await expect.poll(() => page.getByText(/Could not load|Reconnecting/).count()).toBe(0);
}, 120_000);

test('the first page is light, shows what is going on, and leads by keyboard to what waits', async () => {
  const { page } = await open();
  await page.goto('/');
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  await region('Playing now').getByText('ponderer').waitFor();
  await region('Tournaments').getByText('Running').waitFor();
  await region('Rooms').waitFor();
  await region('Missions').getByText('1 waiting for you').waitFor();

  const urls = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  let bytes = 0;
  for (const url of urls.filter((each) => each.endsWith('.js'))) {
    bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
  }
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(MAX_FIRST_SCRIPT_BYTES);
  const fonts = () => page.evaluate(() => [...document.fonts].map(({ status }) => status));
  await expect.poll(fonts).toContain('loaded');

  await page.getByLabel('Moves first').waitFor();
  const focused = page.locator(':focus');
  await page.keyboard.press('Tab');
  expect(await focused.innerText()).toBe('Skip to content');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Tab');
  expect(await focused.inputValue()).toBe('minimax');

  await region('Missions')
    .getByRole('link', { name: /Who will read the report/ })
    .press('Enter');
  await page.getByLabel('Your answer').waitFor();
  await page.locator('main:focus').waitFor();
  await page.getByRole('button', { name: 'Amend', exact: true }).press('Enter');
  await page.getByLabel('Amendment', { exact: true }).press('Escape');
  expect(await focused.innerText()).toBe('Amend');
  expect(await page.getByLabel('Amendment', { exact: true }).count()).toBe(0);
});

test('discs differ in shape, and each move is announced', async () => {
  const { page } = await open();
  await page.goto(`/matches/${contents.liveMatch}?ply=0`);
  const announcement = (text: string) => page.getByRole('status').getByText(text).waitFor();
  await announcement('Empty board.');
  await page.keyboard.press('ArrowRight');
  await announcement('Move 1: the opening drops X in column 3.');
  await page.keyboard.press('ArrowRight');
  await announcement('Move 2: the opening drops O in column 3.');
  await page.getByRole('img', { name: /Column 3: X O\./ }).waitFor();
  const shapesOf = (player: string) =>
    page.locator(`[data-disc=${player}] > g > *`).evaluateAll((parts) => parts.map(({ tagName }) => tagName));
  expect([await shapesOf('X'), await shapesOf('O')]).toEqual([
    ['circle', 'path'],
    ['circle', 'circle'],
  ]);
});
