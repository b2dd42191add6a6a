import { expect, test } from 'vitest';
import { exposition, MAX_SERIES, Metrics, metric } from './metrics.ts';

const linesOf = async (metrics: Metrics) => (await exposition(metrics.families())).text.split('\n');

test("a histogram's buckets hold all that is up to their bound", async () => {
  const metrics = new Metrics();
  const took = metric('took_seconds', 'How long.', 'who');
  for (const ms of [-5, 1000, 1001, 3_600_000]) metrics.time(took, ['a"\n'], ms);
  const who = 'who="a\\"\\n"';
  expect(await linesOf(metrics)).toEqual(
    expect.arrayContaining([
      '# TYPE agora_took_seconds histogram',
      `agora_took_seconds_bucket{${who},le="0.001"} 1`,
      `agora_took_seconds_bucket{${who},le="1"} 2`,
      `agora_took_seconds_bucket{${who},le="600"} 3`,
      `agora_took_seconds_bucket{${who},le="+Inf"} 4`,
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
