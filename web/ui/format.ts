import { type AgentKind, type Cost, costText, type Tokens, tokensText, usdText } from '#contracts';

const UNKNOWN = 'unknown';

export const KIND_NAMES: Record<AgentKind, string> = {
  builtin: 'Built-in',
  command: 'Command',
  cli: 'CLI',
  api: 'API',
  a2a: 'A2A',
  human: 'Human',
};

export function formatDuration(ms: number): string {
  if (ms < 1) return '<1 ms';
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  return seconds < 3600 ? inSixties(seconds, 'min', 's') : inSixties(Math.floor(seconds / 60), 'h', 'min');
}

function inSixties(count: number, largeUnit: string, smallUnit: string): string {
  const whole = `${Math.floor(count / 60)} ${largeUnit}`;
  return count % 60 === 0 ? whole : `${whole} ${count % 60} ${smallUnit}`;
}

/** Formats an estimated duration: to the second below two minutes, and to the minute above. */
export function formatRoughly(ms: number | null): string {
  if (ms === null) return 'unknown';
  const stepMs = ms < 120_000 ? 1000 : 60_000;
  return `about ${formatDuration(Math.max(1, Math.round(ms / stepMs)) * stepMs)}`;
}

/** A running clock, such as 1:05. */
export function formatClock(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

export function formatCost(usd: number | null): string {
  if (usd === null) return UNKNOWN;
  if (usd > 0 && usd < 0.0001) return usdText(usd);
  return `$${usd.toFixed(usd > 0 && usd < 1 ? 4 : 2)}`;
}

export function formatCount(count: number): string {
  return Math.round(count).toLocaleString('en');
}

/** Like `formatCost`, but with two decimals when the third and fourth are zero. */
export function formatTotal(usd: number | null): string {
  return formatCost(usd).replace(/(\.\d\d)00$/, '$1');
}

export function formatSpend(cost: Cost): string {
  return costText(cost, formatTotal);
}

export function formatTokens(tokens: Tokens | null): string {
  return tokens ? tokensText(tokens) : UNKNOWN;
}

const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function formatDate(iso: string): string {
  return dateFormat.format(new Date(iso));
}
