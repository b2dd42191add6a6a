import { expect, test } from 'vitest';
import { HttpError } from '../../models/transport.ts';
import { stopForHttp } from './failure.ts';

const RESET = { date: new Date(1_000_000).toUTCString(), 'anthropic-ratelimit-unified-reset': '1060' };
const saying = (words: string): unknown => expect.stringContaining(words);

test.each([
  [529, 'Overloaded', {}, { kind: 'outage' }],
  [429, 'Slow down', { 'retry-after': '7' }, { kind: 'outage', retryAfterMs: 7000 }],
  [
    429,
    "This request would exceed your account's rate limit",
    RESET,
    { kind: 'outage', retryAfterMs: 60_000 },
  ],
  [400, 'You have reached your specified API usage limits', {}, { kind: 'outage' }],
  [400, 'Your credit balance is too low', {}, { kind: 'refused', reason: saying('Add credit') }],
  [401, 'invalid x-api-key', {}, { kind: 'refused', reason: saying('ANTHROPIC_API_KEY') }],
  [404, 'model: claude-x', {}, { kind: 'refused', reason: saying('the role\'s "model"') }],
  [400, 'prompt is too long: 210000 tokens > 200000 maximum', {}, { kind: 'restart' }],
  [413, 'Request exceeds the maximum size', {}, { kind: 'restart' }],
  [400, 'messages.3: `tool_use` ids were found without `tool_result` blocks', {}, { kind: 'restart' }],
])('HTTP %i "%s"', (status, body, headers, stop) => {
  expect(stopForHttp(new HttpError(status, new Headers(headers), body), 'ANTHROPIC_API_KEY')).toMatchObject(
    stop,
  );
});

test("a server's failure does not wait for the allowance, which every answer mentions", () => {
  expect(stopForHttp(new HttpError(500, new Headers(RESET), ''), '')).not.toHaveProperty('retryAfterMs');
});
