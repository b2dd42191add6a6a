import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_MISSION_ID } from '#contracts';
import { Arena } from '#harness/arena';
import { launchBrowser, openTab } from '#harness/browser';
import { startLightStack } from '#harness/light-stack';

test("a mission's Limits form sends only what was typed, and so keeps a budget that was set elsewhere", async () => {
  const stack = await startLightStack({ without: ['history', 'analyst'] });
  onTestFinished(() => stack.stop());
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const { page } = await openTab(browser, { baseURL: stack.url });
  const api = new Arena(stack.url);
  const route = `/api/missions/${DEFAULT_MISSION_ID}`;

  await page.goto(`/missions/${DEFAULT_MISSION_ID}`);
  await page.getByRole('button', { name: 'Limits' }).click();
  await page.getByLabel('Turn limit').fill('77');
  await api.post(`${route}/resume`, { maxBudgetUsd: 0.5 });
  const [response] = await Promise.all([
    page.waitForResponse(`**${route}/resume`),
    page.getByRole('button', { name: 'Apply these limits' }).click(),
  ]);

  expect(response.request().postDataJSON()).toEqual({ maxTurns: 77 });
  expect(await (await api.get(route)).json()).toMatchObject({ limits: { maxBudgetUsd: 0.5, maxTurns: 77 } });
}, 120_000);
