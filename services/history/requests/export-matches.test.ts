import { parse } from 'csv-parse/sync';
import { expect, test, vi } from 'vitest';
import { accept, EXPORT_MATCHES, MATCH_LOG, RESULT_LOG, refuse, UNUSED_CALL_LOG } from '#contracts';
import { Arena } from '#harness/arena';
import { EventLog, respond } from '#kit';
import { X_WINS } from '../../../contracts/testing/fixtures.ts';
import { gateway } from '../../gateway/app.ts';
import { history } from '../app.ts';
import { recordEvents } from '../store/record-events.ts';
import { silent, startHarness } from '../testing/harness.ts';
import { configOf, delivered, game, graded, lastOf, unusedCall } from '../testing/records.ts';

const TOKEN = 'a-token-that-is-long-enough-for-the-gateway';
const BUSY = { fault: { kind: 'provider_unavailable', message: 'Busy.' } } as const;

async function startArena() {
  const harness = await startHarness();
  const recorder = await harness.run(history);
  const url = await harness.serve(gateway, { AGORA_TOKEN: TOKEN });
  const arena = new Arena(url, { authorization: `Bearer ${TOKEN}` });
  await vi.waitUntil(async () => (await arena.get('/api/history')).ok, 30_000);
  const bytes = async (query: string) =>
    Buffer.from(await (await arena.get(`/api/export?${query}`)).arrayBuffer());
  return {
    ...harness,
    recorder,
    url,
    arena,
    bytes,
    csv: async (query: string) =>
      parse<Record<string, string>>(await bytes(query), { bom: true, columns: true }),
    jsonl: async (query: string) =>
      String(await bytes(`format=jsonl&${query}`))
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
}

test('an empty export is a header, and only the export needs the token', async () => {
  const { url, arena, bytes } = await startArena();
  expect(String(await bytes(''))).toMatch(/^\uFEFFid,[\w,]+\r\n$/);
  expect(await bytes('format=jsonl')).toHaveLength(0);
  expect((await arena.get('/api/export?rows=turns')).headers.get('content-disposition')).toContain(
    'agora-turns.csv',
  );
  expect((await arena.get('/api/export?rows=all')).status).toBe(400);
  const paths = ['export', 'leaderboard', 'leaderboard/nobody', 'openapi.json'];
  const statuses = await Promise.all(paths.map(async (path) => (await fetch(`${url}/api/${path}`)).status));
  expect(statuses).toEqual([401, 200, 404, 200]);
});

test('rows carry the configuration, the model that answered, the grades and every cost', async () => {
  const { bus, append, csv, jsonl } = await startArena();
  const attempt = { model: 'm-1', cost_usd: 0.25, tokens: { input: 9, output: 1 } };
  const events = game('ada', 'bob', X_WINS, { attempt });
  await append(UNUSED_CALL_LOG, [unusedCall(events, { ...attempt, reply: 'late' })]);
  await append(MATCH_LOG, [...events, ...game('cy', 'di', [3])]);
  await expect.poll(() => new EventLog(bus, RESULT_LOG).last(lastOf(events).subject)).not.toBeNull();
  await append(RESULT_LOG, [graded(events, [5])]);

  await expect
    .poll(() => jsonl('agent=bob'))
    .toMatchObject([
      {
        moves: X_WINS,
        config_a: configOf('ada'),
        configuration_b: { name: 'bob' },
        model_a: 'm-1',
        cost_usd_a: 1.25,
        input_tokens_b: 27,
        losing_ply: 5,
      },
    ]);
  expect(await csv('status=playing')).toMatchObject([
    { moves: '[3]', rated: 'true', cost_usd_a: '0', cost_is_lower_bound_a: 'true', calls_a: '1' },
  ]);
  const turns = await jsonl('rows=turns&agent=ada');
  expect(turns).toHaveLength(X_WINS.length);
  expect(turns[0]).toMatchObject({
    reply: '3',
    cost_usd: 0.5,
    attempts: [{ outcome: 'moved' }, { reply: 'late' }],
  });
  expect(turns[0].attempts[0]).not.toHaveProperty('reply');
  expect(turns[5]).toMatchObject({
    agent: 'bob',
    config_id: configOf('bob'),
    grade: 'blunder',
    position: X_WINS.slice(0, 5),
  });
});

test('rows carry reasoning and the parts of the tokens, and say when a cost is a lower bound', async () => {
  const { append, csv } = await startArena();
  const tokens = { input: 90, output: 20, cached_input: 64, reasoning: 18 };
  const attempt = { cost_usd: 0.25, tokens, reasoning: '=So 3.', reader_version: 2 };
  const events = game('ada', 'bob', [3, 3, 3], { attempt });
  await append(UNUSED_CALL_LOG, [unusedCall(events, { cost_usd: null, tokens: { input: 5, output: 1 } })]);
  await append(MATCH_LOG, events);
  await expect
    .poll(() => csv(''))
    .toMatchObject([
      {
        cost_usd_a: '0.5',
        cost_is_lower_bound_a: 'true',
        input_tokens_a: '185',
        cached_input_tokens_a: '128',
        cache_write_tokens_a: '',
        reasoning_tokens_b: '18',
        cost_usd_b: '0.25',
        cost_is_lower_bound_b: 'false',
      },
    ]);
  expect(await csv('rows=turns')).toMatchObject([
    { cost_usd: '0.25', cost_is_lower_bound: 'true', reasoning: "'=So 3.", reader_version: '2' },
    { cost_is_lower_bound: 'false', cached_input_tokens: '64', reasoning_tokens: '18' },
    { ply: '2' },
  ]);
});

test('a reply stays text in a spreadsheet, and exact in JSON Lines', async () => {
  const { append, csv, jsonl } = await startArena();
  const formulas = ['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '\r=1'];
  const awkward = 'é 四 "so",\n=1\0';
  for (const reply of [...formulas, awkward])
    await append(MATCH_LOG, game('ada', 'bob', [3], { attempt: { reply, model: '\0' } }));
  const repliesIn = async (rows: Promise<Record<string, string>[]>) =>
    (await rows).map(({ reply }) => reply).sort();
  await expect.poll(() => repliesIn(jsonl('rows=turns'))).toEqual([...formulas, awkward].sort());
  expect(await repliesIn(csv('rows=turns'))).toEqual(
    [...formulas.map((text) => `'${text}`), awkward.replace('\0', '\uFFFD')].sort(),
  );
});

test('many matches, and a turn far larger than a NATS message, arrive whole', async () => {
  const { db, bus, append, csv, jsonl } = await startArena();
  const reply = '\x01'.repeat(128 * 1024);
  await append(MATCH_LOG, game('ada', 'bob', [BUSY, BUSY, 3], { attempt: { reply } }));
  const many = Array.from({ length: 250 }, () => lastOf(game('cy', 'di', [])));
  for (const { data } of many.slice(0, 120))
    Object.assign(data, { configuration_a: { prompt: 'x'.repeat(30_000) } });
  await recordEvents(db, new EventLog(bus, RESULT_LOG), many.map(delivered), silent);

  expect((await csv('agent=cy')).map(({ id }) => id)).toEqual(
    many
      .map(({ subject }) => subject)
      .sort()
      .reverse(),
  );
  const isWhole = async () => {
    const [row] = await jsonl('rows=turns&agent=ada');
    return row && [row.attempts[0], row.attempts[1], row].map((each) => each.reply === reply);
  };
  await expect.poll(isWhole).toEqual([true, true, true]);
});

test('a failure is a refusal before the first row, and a broken connection after it', async () => {
  const { bus, recorder, arena, bytes } = await startArena();
  await recorder.stop();
  const refused = await arena.get('/api/export');
  expect([refused.status, refused.headers.get('content-disposition')]).toEqual([503, null]);

  const done = new AbortController();
  const failing = respond(bus, EXPORT_MATCHES, done.signal, async ({ cursor }) =>
    cursor ? refuse(503, 'Gone.') : accept({ items: [], next_cursor: 'more' }),
  );
  await expect.poll(() => bytes('').catch(String)).toMatch(/terminated|fetch failed/);
  done.abort();
  await failing;
});
