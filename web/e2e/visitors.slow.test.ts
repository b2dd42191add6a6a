import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '#harness/browser';
import { startLightStack } from '#harness/light-stack';

const TOKEN = 'a-long-enough-secret';

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser?.close());

async function startRooms(AGORA_TOKEN: string): Promise<string> {
  const without = ['mongodb', 'postgres', 'history', 'analyst', 'squad-coordinator', 'a2a-gateway'];
  const stack = await startLightStack({ meeting: true, without, env: { AGORA_TOKEN } });
  onTestFinished(() => stack.stop());
  return stack.url;
}

async function signIn(page: Page, token: string): Promise<void> {
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
}

/** A browser of its own, on the rooms' page. */
async function visit(baseURL: string, token: string): Promise<Page> {
  const context = await browser.newContext({ baseURL });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(token ? '/sign-in?next=/rooms' : '/rooms');
  if (token) await signIn(page, token);
  return page;
}

async function join(page: Page, name: string, outcome = `You are ${name}.`): Promise<void> {
  await page.getByLabel('Your name').fill(name);
  await page.keyboard.press('Enter');
  await page.getByText(outcome).waitFor();
}

test.each([
  ['with', TOKEN],
  ['without', ''],
])('%s a token, six visitors join, and each keeps its name', { timeout: 120_000 }, async (_with, token) => {
  const url = await startRooms(token);
  const pages: Page[] = [];
  for (const name of ['Ada', 'Bo', 'Cy', 'Di', 'Ed', 'Flo']) {
    pages.push(await visit(url, token));
    await join(pages.at(-1)!, name);
  }
  const [ada, bo] = pages as [Page, Page];
  await expect.poll(() => ada.getByRole('button', { name: /^Whisper to/ }).count()).toBe(5);
  for (const page of [ada, bo]) await page.getByRole('button', { name: 'Leave' }).click();
  await bo.getByRole('link', { name: 'Ada', exact: true }).waitFor({ state: 'detached' });
  await join(bo, 'Ada', 'belongs to another');
  await ada.reload();
  await join(ada, 'Ada');
});

test("signing out sends the session's other tabs to the sign-in, and leaves other sessions", {
  timeout: 120_000,
}, async () => {
  const url = await startRooms(TOKEN);
  const [tab, stranger] = [await visit(url, TOKEN), await visit(url, TOKEN)];
  await join(tab, 'Ada');
  await join(stranger, 'Bo');
  const other = await tab.context().newPage();
  await other.goto('/roster');
  await other.getByRole('button', { name: 'Sign out' }).click();
  await tab.waitForURL(/sign-in/);
  await stranger.getByRole('link', { name: 'Ada', exact: true }).waitFor({ state: 'detached' });
  await stranger.getByText('You are Bo.').waitFor();
  expect(new URL(other.url()).pathname).toBe('/roster');

  await signIn(tab, TOKEN);
  await join(tab, 'Ada');
  // No other tab announces the sign-out, so the page learns of it when its event stream closes.
  await tab.request.delete('/api/session');
  await tab.waitForURL(/sign-in/);
});
