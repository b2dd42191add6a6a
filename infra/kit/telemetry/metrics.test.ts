import { expect, test } from 'vitest';
import { exposition, MAX_SERIES, Metrics, metric } from './metrics.ts';

const linesOf = async (metrics: Metrics) => (await exposition(await metrics.families())).text.split('\n');

test("a histogram's buckets hold all that is up to their bound", async () => {
  const metrics = new Metrics();
  const took = metric('took_seconds', 'How long.', 'who');
  for (const ms of [-5, 1000, 1001, 3_600_000]) metrics.time(took, ['a"\n'], ms);
  const who = 'who="a\\"\\n"';
  expect(await linesOf(metrics)).toEqual(
    expect.arrayContaining([
      '# TYPE agora_took_seconds histogram',
      `agora_took_seconds_bucket{le="0.001",${who}} 1`,
      `agora_took_seconds_bucket{le="1",${who}} 2`,
      `agora_took_seconds_bucket{le="600",${who}} 3`,
      `agora_took_seconds_bucket{le="+Inf",${who}} 4`,
      `agora_took_seconds_sum{${who}} 3602.001`,
      `agora_took_seconds_count{${who}} 4`,
    ]),
  );
});

test('labels past the limit are counted as "other", and those before it go on', async () => {
  const metrics = new Metrics();
  const calls = metric('calls_total', 'Calls.', 'agent');
  for (let agent = 0; agent < MAX_SERIES + 50; agent++) metrics.count(calls, [String(agent)]);
  metrics.count(calls, ['0'], 2);
  const series = (await linesOf(metrics)).filter((line) => line.startsWith('agora_'));
  expect(series).toHaveLength(MAX_SERIES + 1);
  expect([series[0], series.at(-1)]).toEqual([
    'agora_calls_total{agent="0"} 3',
    'agora_calls_total{agent="other"} 50',
  ]);
});

test('a negative or garbled amount counts for nothing', async () => {
  const metrics = new Metrics();
  const spend = metric('spend_total', 'Spend.');
  for (const amount of [2, -1, Number.NaN, Number.POSITIVE_INFINITY]) metrics.count(spend, [], amount);
  expect(await linesOf(metrics)).toContain('agora_spend_total 2');
});
