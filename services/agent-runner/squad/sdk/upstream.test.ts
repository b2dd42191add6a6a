import { expect, onTestFinished, test } from 'vitest';
import { aborted } from '#kit';
import { type Script, startScriptedModel } from '../../../../infra/cli/demo/scripted-model.ts';
import { type Access, accessOf } from './access.ts';
import { sdkPricing } from './prices.ts';
import { chargeableUsage, readReply } from './reply.ts';
import { forward } from './upstream.ts';

const USAGE = { input: 11, output: 13, cacheRead: 17, cacheWrite5m: 19, cacheWrite1h: 23, webSearches: 2 };
const REPORT = {
  tokens: { input: 70, output: 13, cached_input: 17, cache_write: 42 },
  cacheWrite1h: 23,
  webSearches: 2,
};

async function ask(script: Script, { stream = true, maxSilenceMs = 30_000, isDown = false } = {}) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.stop());
  if (isDown) await model.stop();
  const env = { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_AUTH_TOKEN: 'real' };
  const access = accessOf({ env, detectLogin: false }, {}) as Access;
  const body = JSON.stringify({ model: 'claude-x', stream, messages: [{ role: 'user', content: 'Hi' }] });
  const headers = { 'x-api-key': 'stand-in', 'anthropic-beta': 'feature' };
  const request = { query: new URLSearchParams(), headers, body };
  const answer = await forward({ access, hostEnv: {}, maxSilenceMs }, request, new AbortController().signal);
  return { answer, reply: 'body' in answer ? readReply(answer.body) : null, calls: model.calls };
}

test.each([true, false])('reads the usage and the text of a reply (streamed: %s)', async (stream) => {
  const { reply } = await ask(() => ({ text: 'Hello', calls: [{ name: 'Read' }], usage: USAGE }), { stream });
  expect(reply).toMatchObject({ model: 'claude-x', said: 'Hello', isComplete: true });
  expect(chargeableUsage(reply!, '')).toMatchObject(REPORT);
});

test("swaps the credential, and keeps the SDK's other headers", async () => {
  const { calls } = await ask(() => ({}));
  expect(calls[0]?.headers).toMatchObject({ authorization: 'Bearer real', 'anthropic-beta': 'feature' });
  expect(calls[0]?.headers).not.toHaveProperty('x-api-key');
});

test.each(['error', 'disconnect', 'stall'] as const)(
  'a reply cut by %s still counts its input',
  async (breaksOff) => {
    const { reply } = await ask(() => ({ text: 'Hel', usage: USAGE, breaksOff }), { maxSilenceMs: 1500 });
    expect(reply?.isComplete).toBe(false);
    expect(chargeableUsage(reply!, '')?.tokens).toMatchObject({ input: 70, cached_input: 17 });
  },
);

test('tells a provider that never answers from one that cannot be reached', async () => {
  const silent = await ask(({ signal }) => aborted(signal).then(() => ({})), { maxSilenceMs: 100 });
  const down = await ask(() => ({}), { isDown: true });
  expect([silent.answer, down.answer]).toEqual([{ wasSent: true }, { wasSent: false }]);
});

test("a role's own price goes before the list, and an unknown model has none", () => {
  const own = { input: 1e6, output: 2e6, call: 0.5 };
  expect(sdkPricing('claude-x', own).costOf(REPORT)).toBeCloseTo(
    11 + 17 * 0.1 + 19 * 1.25 + 23 * 2 + 26 + 0.5,
    9,
  );
  expect(sdkPricing('sonnet', { ...own, cached_input: 1e6, cache_write: 1e6 }).costOf(REPORT)).toBe(
    70 + 26 + 0.5,
  );
  expect(sdkPricing('claude-x', null).costOf(REPORT)).toBeNull();
});
