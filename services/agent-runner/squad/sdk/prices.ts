/** Claude's list prices, as the pinned SDK has them. prices.sdk.test.ts fails when an upgrade changes any. */
import type { Price } from '#contracts';

export interface Consumption {
  /** Apart from the cached input. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
  webSearches: number;
}

/** Dollars for a million tokens. */
interface ListPrice {
  input: number;
  output: number;
  cacheRead: number;
  longPrompt?: { aboveTokens: number; factor: number };
}

const TOKENS_PER_PRICE = 1_000_000;
const WEB_SEARCH_USD = 0.01;
/** Times the price of input. */
const CACHE_WRITE_5M = 1.25;
const CACHE_WRITE_1H = 2;

export const LIST_PRICES = new Map<string, ListPrice>([
  ['claude-fable-5-2', { input: 8, output: 40, cacheRead: 0.2 }],
  ['claude-fable-5-1', { input: 10, output: 50, cacheRead: 0.25 }],
  ['claude-fable-5', { input: 10, output: 50, cacheRead: 1 }],
  ['claude-opus-5-6', { input: 4, output: 20, cacheRead: 0.2 }],
  ['claude-opus-5-5', { input: 4, output: 20, cacheRead: 0.2 }],
  ['claude-opus-5', { input: 5, output: 25, cacheRead: 0.5 }],
  ['claude-opus-4-8', { input: 5, output: 25, cacheRead: 0.5 }],
  ['claude-opus-4-7', { input: 5, output: 25, cacheRead: 0.5 }],
  ['claude-opus-4-6', { input: 5, output: 25, cacheRead: 0.5 }],
  ['claude-opus-4-5', { input: 5, output: 25, cacheRead: 0.5 }],
  ['claude-sonnet-5-6', { input: 2, output: 10, cacheRead: 0.1 }],
  ['claude-sonnet-5-5', { input: 2, output: 10, cacheRead: 0.1 }],
  ['claude-sonnet-5', { input: 2, output: 10, cacheRead: 0.2 }],
  ['claude-sonnet-4-6', { input: 3, output: 15, cacheRead: 0.3 }],
  ['claude-sonnet-4-5', { input: 3, output: 15, cacheRead: 0.3 }],
  [
    'claude-haiku-5-5',
    { input: 0.1, output: 0.5, cacheRead: 0.01, longPrompt: { aboveTokens: 100_000, factor: 5 } },
  ],
  ['claude-haiku-4-5', { input: 1, output: 5, cacheRead: 0.1 }],
]);

export const ALIASES = new Map([
  ['fable', 'claude-fable-5-2'],
  ['opus', 'claude-opus-5-6'],
  ['sonnet', 'claude-sonnet-5-6'],
  ['haiku', 'claude-haiku-5-5'],
]);

export function listPriceOf(model: string): ListPrice | undefined {
  const name = model.replace(/\[1m\]$/, '').replace(/-\d{8}$/, '');
  return LIST_PRICES.get(ALIASES.get(name) ?? name);
}

export function promptTokensOf({ input, cacheRead, cacheWrite5m, cacheWrite1h }: Consumption): number {
  return input + cacheRead + cacheWrite5m + cacheWrite1h;
}

/** In dollars; null when that is not known. A role's own price has one rate for all input, cached or not. */
export function costOf(used: Consumption, model: string, own: Price | null): number | null {
  const promptTokens = promptTokensOf(used);
  if (own) return own.call + (promptTokens * own.input + used.output * own.output) / TOKENS_PER_PRICE;
  const list = listPriceOf(model);
  if (!list) return null;
  const input = used.input + used.cacheWrite5m * CACHE_WRITE_5M + used.cacheWrite1h * CACHE_WRITE_1H;
  const tokens = input * list.input + used.cacheRead * list.cacheRead + used.output * list.output;
  const factor = list.longPrompt && promptTokens > list.longPrompt.aboveTokens ? list.longPrompt.factor : 1;
  return (tokens * factor) / TOKENS_PER_PRICE + used.webSearches * WEB_SEARCH_USD;
}
