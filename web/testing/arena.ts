/** A real stack and a real browser, for the tests of one file. */
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import { matchDetailSchema, type StartRequest, startResponseSchema } from '#contracts';
import { launchBrowser, openTab, type Tab } from '#harness/browser';
import { type LightStack, startLightStack } from '#harness/light-stack';
import { type Stack, type StackOptions, startStack } from '#harness/stack';

export const HTML_REPLY = '<img src="/injected" onerror="alert(1)"><b>Bold</b> play.\nI choose column 0.';

/** The moves of the agent `scripted`, on either side. X wins, and the game has both mistakes and blunders. */
export const SCRIPT = [3, 3, 3, 3, 3, 2, 2, 4, 4, 2, 0, 4, 2, 5, 6, 4, 2, 4, 4, 1, 1, 2, 0, 5, 1];

/** A loaded page can send requests before a Playwright route applies. So open this blank page, add the routes, then navigate. */
export const BLANK = 'about:blank';

const AGENTS = `agents:
  gated: { kind: command, command: [sh, gated.sh] }
  markup: { kind: command, command: [sh, markup.sh] }
  thinker: { kind: command, command: [sh, thinker.sh], price: { call: 0.25 } }
  scripted: { kind: command, command: [sh, scripted.sh] }
`;

const FILES = {
  'scripted.sh': `set -- ${SCRIPT.join(' ')}; shift $(((\${#AGORA_MOVES} + 1) / 2)); echo $1`,
  'gated.sh': 'until [ -e gate ]; do sleep 0.1; done; cat gate; rm gate',
  'thinker.sh': `echo '<think>'; yes 'Column 2 looks <b>good</b>.' | head -n 20000; echo 'That is all.</think>0'`,
  'markup.sh': `echo 'searched 7 nodes' >&2; echo '${HTML_REPLY}'`,
};

type AnyStack = Pick<Stack, 'url' | 'dir' | 'stop'>;

export interface Arena<Running extends AnyStack = Stack> {
  stack: () => Running;
  /** Opens a tab that closes with the test. */
  open: (path: string, options?: BrowserContextOptions) => Promise<Tab>;
  start: (request: StartRequest) => Promise<string>;
  /** Starts a match, and waits until history has its end. */
  play: (request: StartRequest) => Promise<string>;
  /** Lets the agent `gated` give this reply. */
  release: (reply: string) => Promise<void>;
}

export function setUpArena(token?: string): Arena {
  return setUp(startStack, token);
}

/** Much cheaper, for tests that kill nothing. It has no analyst, unless `without` says otherwise. */
export function setUpLightArena(token?: string, without = ['mongodb', 'analyst']): Arena<LightStack> {
  return setUp((options) => startLightStack({ ...options, without }), token);
}

function setUp<Running extends AnyStack>(
  launch: (options: StackOptions) => Promise<Running>,
  token?: string,
): Arena<Running> {
  let browser: Browser;
  let stack: Running;
  beforeAll(async () => {
    browser = await launchBrowser();
    stack = await launch({ agents: AGENTS, files: FILES, env: { AGORA_TOKEN: token } });
  });
  afterAll(() => Promise.all([browser?.close(), stack?.stop()]));

  const headers = { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) };
  const call = async (path: string, init?: RequestInit): Promise<unknown> =>
    (await fetch(stack.url + path, { headers, ...init })).json();
  const start = async (request: StartRequest): Promise<string> =>
    startResponseSchema.parse(
      await call('/api/game/start', { method: 'POST', body: JSON.stringify(request) }),
    ).game_id;

  return {
    stack: () => stack,
    start,
    async open(path, options): Promise<Tab> {
      const tab = await openTab(browser, { baseURL: stack.url, ...options });
      onTestFinished(() => tab.page.close());
      await tab.page.goto(path);
      return tab;
    },
    async play(request): Promise<string> {
      const id = await start(request);
      await vi.waitUntil(
        async () => matchDetailSchema.safeParse(await call(`/api/history/${id}`)).data?.ended_at,
        { timeout: 30_000, interval: 100 },
      );
      return id;
    },
    async release(reply): Promise<void> {
      await writeFile(join(stack.dir, 'gate.new'), reply);
      await rename(join(stack.dir, 'gate.new'), join(stack.dir, 'gate'));
    },
  };
}

export function discsOn(root: Page | Locator): () => Promise<number> {
  return () => root.locator('[data-disc]').count();
}
