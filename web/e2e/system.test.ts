import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { MATCH_LOG } from '#contracts';
import { Arena } from '#harness/arena';
import { launchBrowser, openTab } from '#harness/browser';
import { connectToStack } from '#harness/bus';
import { GATED_BOT, GATED_BOT_FILES, Gates } from '#harness/gated-bot';
import { type Receiver, startReceiver } from '#harness/otlp-receiver';
import { type Stack, startStack } from '#harness/stack';

const TOKEN = 'a-long-enough-secret';

let browser: Browser;
let receiver: Receiver;
let stack: Stack;
beforeAll(async () => {
  receiver = await startReceiver();
  const env = {
    AGORA_TOKEN: TOKEN,
    OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url,
    OTEL_BSP_SCHEDULE_DELAY: '100',
  };
  const without = ['mongodb', 'postgres', 'history', 'analyst', 'squad-coordinator'];
  const agents = `agents: { gated: ${GATED_BOT} }`;
  [browser, stack] = await Promise.all([
    launchBrowser(),
    startStack({ without, env, agents, files: GATED_BOT_FILES }),
  ]);
});
afterAll(() => Promise.all([browser?.close(), stack?.stop()]).finally(() => receiver?.stop()));

test('the operator signs in, sees the stack at work, and deals with a dead letter', async () => {
  const { page, errors } = await openTab(browser, {
    baseURL: stack.url,
    viewport: { width: 375, height: 700 },
  });
  const panel = (name: string) => page.getByRole('region', { name });
  for (const path of ['/api/system', '/api/system/set-aside'])
    expect((await fetch(stack.url + path)).status).toBe(401);
  await page.goto('/system');
  await page.getByRole('link', { name: 'Sign in to see the system' }).click();
  await page.getByLabel('Token').fill(TOKEN);
  await page.keyboard.press('Enter');
  await panel('Services').getByText('3 of 3 ready').waitFor();
  await panel('Queues').getByText('Nothing is queued').waitFor();

  const gates = new Gates(stack.dir, 1);
  await new Arena(stack.url, { authorization: `Bearer ${TOKEN}` }).start('gated', 'gated');
  await panel('Runners').getByText('1 busy, 7 free').waitFor();
  await panel('Queues')
    .getByRole('row', { name: /^gated moves 1 / })
    .waitFor();
  await panel('Consumer lag').getByRole('row', { name: 'game-engine MATCHES 0' }).waitFor();

  const bus = await connectToStack(stack);
  onTestFinished(() => bus.close());
  const { seq } = await bus.link.jetstream.publish(`${MATCH_LOG.prefix}.junk`, '<img>');
  const message = panel('Dead letters').getByRole('listitem', { name: `MATCHES.game-engine.${seq}` });
  await message.getByText('<img>').waitFor();
  await message.getByRole('button', { name: 'Try again' }).click();
  await message.getByText('failed 1 more time').waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
  await message.getByRole('button', { name: 'Drop' }).click();
  await message.getByRole('button', { name: 'Drop it permanently' }).click();
  await page.getByText('No dead letters').waitFor();
  gates.open(1);
  expect(errors).toEqual([]);
});

test('`agora up` passes the OTEL_ variables to its services', async () => {
  await new Arena(stack.url, { authorization: `Bearer ${TOKEN}` }).start('random', 'random');
  await expect
    .poll(receiver.paths)
    .toContain(
      'gateway: POST /api/game/start > game-engine: start > game-engine: issue move > agent-runner: make move',
    );
});
