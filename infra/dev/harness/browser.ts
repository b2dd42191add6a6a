import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import which from 'which';
import { provideDebianChromium } from './debian-chromium.ts';

const PROGRAM_NAMES = [
  // Chromium without its user interface, which would take much of the CPU time.
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
];
const ACTION_TIMEOUT_MS = 30_000;

async function findChromium(): Promise<string> {
  const named = process.env.AGORA_CHROMIUM;
  const found = (named ? [named] : PROGRAM_NAMES)
    .map((name) => which.sync(name, { nothrow: true }))
    .find(Boolean);
  const provided = found ?? (named ? null : await provideDebianChromium());
  if (provided) return provided;
  throw new Error(
    `${named ? `AGORA_CHROMIUM is ${named}, which is not a program` : 'No Chromium is on PATH'}. ` +
      'Install one, or set AGORA_CHROMIUM to the path of Chromium or Chrome.',
  );
}

export async function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: await findChromium(), args: FLAGS });
}

export interface Tab {
  page: Page;
  /** Console errors and uncaught exceptions so far, breaches of the content security policy included. */
  errors: string[];
}

/** Opens a blank tab with cookies of its own, in which paths are relative to `baseURL`. */
export async function openTab(
  browser: Browser,
  options: BrowserContextOptions & { baseURL: string },
): Promise<Tab> {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 900 },
    locale: 'en-GB',
    // Turn animations off, because with no GPU the CPU would draw every frame.
    reducedMotion: 'reduce',
    ...options,
  });
  page.setDefaultTimeout(ACTION_TIMEOUT_MS);
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('console', (message) => {
    if (message.type() === 'error') errors.push(`${message.text()} (${message.location().url})`);
  });
  return { page, errors };
}
