import type { Browser, WebSocketRoute } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Arena } from '#harness/arena';
import { launchBrowser, openTab } from '#harness/browser';
import { type LightStack, startLightStack } from '#harness/light-stack';
import { connectBot } from '../testing/bot.ts';

const TOKEN = 'a-long-enough-secret';
const NAME = '<i>Ada & Co';
const HOSTILE = '<img src="/injected" onerror="alert(1)"> **bold** [a](/b)';

let browser: Browser;
let stack: LightStack;
beforeAll(async () => {
  const without = ['mongodb', 'postgres', 'history', 'analyst', 'squad-coordinator', 'a2a-gateway'];
  [browser, stack] = await Promise.all([
    launchBrowser(),
    startLightStack({ meeting: true, without, env: { AGORA_TOKEN: TOKEN } }),
  ]);
});
afterAll(() => Promise.all([browser?.close(), stack?.stop()]));

test('the user signs in and chats with a bot, while the map follows them both', async () => {
  const { page, errors } = await openTab(browser, { baseURL: stack.url });
  const room = (id: string) => page.locator(`[data-room="${id}"]`);
  const log = page.getByRole('log');
  const speak = async (text: string) => {
    await page.getByRole('textbox', { name: 'Message' }).fill(text);
    await page.keyboard.press('Enter');
  };
  // The page's real sockets, passed through so that they can be cut.
  const sockets: WebSocketRoute[] = [];
  await page.routeWebSocket(
    /\/(bot|spectate)$/,
    (socket) => void sockets.push(socket, socket.connectToServer()),
  );
  await page.goto('/rooms');
  await page.getByRole('region', { name: 'Nobody is online' }).getByText('/bot').waitFor();
  await page.getByRole('link', { name: 'Sign in to speak' }).click();
  await page.getByLabel('Token').fill(TOKEN);
  await page.keyboard.press('Enter');
  await page.getByText('Live', { exact: true }).waitFor();

  const bot = await connectBot(stack.url, NAME, TOKEN);
  await room('town-square').getByText(NAME).waitFor();
  expect(await page.getByRole('link', { name: NAME, exact: true }).getAttribute('href')).toBe(
    '/agents/%3Ci%3EAda%20%26%20Co/.well-known/agent-card.json',
  );
  bot.send({ type: 'say', content: HOSTILE });
  await log.getByText(`${NAME}: ${HOSTILE}`).waitFor();
  expect(await log.locator('img, i, a, strong').count()).toBe(0);

  await page.getByLabel('Your name').fill('Grace');
  await page.keyboard.press('Enter');
  await speak('Hello, Ada.');
  await expect.poll(() => bot.heard.at(-1)).toMatchObject({ agentName: 'Grace', content: 'Hello, Ada.' });

  bot.send({ type: 'go', direction: 'north' });
  await room('library').getByText(NAME).waitFor();
  expect(await room('town-square').textContent()).not.toContain(NAME);
  bot.send({ type: 'whisper', target: 'Grace', content: 'Come north.' });
  await log.getByText(`${NAME} whispers to you: Come north.`).waitFor();

  await room('town-square').focus();
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  await page.waitForURL('/rooms?room=library');
  await page.getByLabel('Message type').selectOption('emote');
  await speak('tiptoes in');
  await log.getByText('Grace tiptoes in').waitFor();
  await room('library').getByText('Grace').waitFor();

  await page.getByRole('button', { name: `Whisper to ${NAME}` }).click();
  await speak('Found you.');
  await log.getByText(`You whisper to ${NAME}: Found you.`).waitFor();
  await page.getByRole('textbox', { name: 'Whisper to' }).fill('Nobody');
  await speak('Anyone?');
  await page.getByRole('alert').getByText('Not sent.').waitFor();
  expect(await page.getByRole('textbox', { name: 'Message' }).inputValue()).toBe('Anyone?');

  await Promise.all(sockets.map((socket) => socket.close()));
  bot.send({ type: 'say', content: 'Said in the gap.' });
  await log.getByText('Said in the gap.').waitFor();
  await page.getByText('You are Grace.').waitFor();
  expect(await log.getByText('tiptoes in').count()).toBe(1);

  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto('/rooms?room=game-room');
  expect(await page.getByLabel('Your name').inputValue()).toBe('Grace');
  const id = await new Arena(stack.url, { authorization: `Bearer ${TOKEN}` }).start('random', 'random');
  await expect
    .poll(() => log.getByRole('link', { name: 'See the match' }).first().getAttribute('href'))
    .toBe(`/matches/${id}`);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
  expect(errors).toEqual([]);
});
