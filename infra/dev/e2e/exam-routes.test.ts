/** The HTTP routes of exams and comparisons: who may call them, what they refuse, and what they show. */
import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ApiClient } from '#contracts';
import { Arena } from '#harness/arena';
import { type LightStack, startLightStack } from '#harness/light-stack';

const TOKEN = 'a-long-secret';
const REASONING_CHARS = 300_000;
const AGENTS = JSON.stringify({
  agents: {
    paid: { kind: 'command', command: ['echo', 'I play column 3.'], price: { call: 0.01 } },
    twin: { kind: 'command', command: ['echo', 'I play column 3.'], price: { call: 0.01 } },
    thinker: { kind: 'command', command: ['printf', `<think>%0${REASONING_CHARS}d</think>3`, '0'] },
    crasher: { kind: 'command', command: ['false'] },
    slow: { kind: 'command', command: ['sleep', '600'] },
  },
});

let stack: LightStack;
let api: ApiClient;
let operator: Arena;

beforeAll(async () => {
  stack = await startLightStack({
    agents: AGENTS,
    without: ['mongodb', 'analyst'],
    env: { AGORA_TOKEN: TOKEN },
  });
  api = new ApiClient(stack.url, TOKEN);
  operator = new Arena(stack.url, { authorization: `Bearer ${TOKEN}` });
});

afterAll(() => stack?.stop());

async function finished<View extends { status: string }>(read: () => Promise<View>): Promise<View> {
  await expect.poll(async () => (await read()).status, { timeout: 60_000 }).toBe('finished');
  return read();
}

const TWO = ['random', 'greedy'];

test.each([
  ['exams', { agents: TWO, bank: 7 }, 'bank: this release has no such version of the bank, only version 1'],
  ['exams', { agents: TWO, positions: 5001 }, 'from 1 to 5000'],
  ['exams', { agents: ['random', 'random'] }, 'named twice'],
  ['comparisons', { agents: ['random'] }, 'two agents'],
  ['comparisons', { agents: ['random', 'random'] }, 'compared with itself'],
  ['comparisons', { agents: ['random', 'random'], games: true }, 'compared with itself'],
  ['comparisons', { agents: ['paid', 'twin'] }, 'the same configuration'],
  ['comparisons', { agents: ['paid', 'twin'], games: true }, 'the same configuration'],
  ['comparisons', { agents: TWO, games: true, positions: 10 }, "`positions` is an exam's option"],
  ['comparisons', { agents: TWO, games: true, fresh: true }, "`fresh` is an exam's option"],
  ['comparisons', { agents: TWO, games: true, pairs: 0 }, 'pairs is a whole number'],
  ['comparisons', { agents: TWO, pairs: 10 }, 'only with `games`'],
])('/api/%s and its estimate refuse %j', async (kind, body, cause) => {
  for (const path of [`/api/${kind}`, `/api/${kind}/estimate`]) {
    const problem = await (await operator.post(path, body)).json();
    expect(problem).toMatchObject({ status: 400, detail: expect.stringContaining(cause) });
  }
});

test('an estimate leaves out what can be reused, until that exam is void', async () => {
  const request = { agents: ['paid'], positions: 4, seed: 5 };
  const id = await api.startExam(request);
  await finished(() => api.exam(id));
  const larger = { ...request, positions: 6 };
  expect(await api.estimateExam(larger)).toMatchObject({ calls: 2, cost_usd: 0.02, agents: [{ reused: 4 }] });
  expect(await api.estimateExam({ ...larger, fresh: true })).toMatchObject({
    calls: 6,
    duration_ms: expect.any(Number),
  });
  await api.setVoid({ kind: 'exam', id, voided: true });
  expect(await api.estimateExam(larger)).toMatchObject({ calls: 6, duration_ms: null });
  expect([await api.exam(id), (await api.exams()).items[0]]).toMatchObject([
    { voided: true },
    { id, voided: true },
  ]);
  await api.setVoid({ kind: 'exam', id, voided: false });
  expect(await api.estimateExam(larger)).toMatchObject({ calls: 2 });
});

test('anyone may read the results, but only the operator may start, steer, void or read replies', async () => {
  const id = await api.startExam({ agents: ['thinker'], positions: 2 });
  await finished(() => api.exam(id));
  const first = await api.examAnswers(id, { limit: 1 });
  const second = await api.examAnswers(id, { limit: 1, cursor: first.nextCursor ?? '' });
  expect([first, second]).toMatchObject([
    { items: [{ number: 0, attempt: { abridged: ['reasoning'] } }] },
    { items: [{ number: 1 }], nextCursor: null },
  ]);
  const { attempt } = await api.examAnswer({ exam_id: id, agent: 'thinker', number: 1 });
  expect([attempt.reasoning?.length, attempt.abridged]).toEqual([REASONING_CHARS, undefined]);
  await expect(api.examAnswer({ exam_id: id, agent: 'thinker', number: 2 })).rejects.toMatchObject({
    status: 404,
  });
  await expect(api.comparison(id)).rejects.toThrow('There is no comparison');

  const anyone = new Arena(stack.url);
  const statusesOf = (responses: Promise<Response>[]) =>
    Promise.all(responses.map(async (each) => (await each).status));
  const reads = [
    'exams',
    `exams/${id}`,
    'comparisons',
    `exams/${id}/answers`,
    `exams/${id}/answers/thinker/0`,
  ];
  expect(await statusesOf(reads.map((path) => anyone.get(`/api/${path}`)))).toEqual([
    200, 200, 200, 401, 401,
  ]);
  const writes = ['exams', 'exams/estimate', 'comparisons', `exams/${id}/cancel`, `exams/${id}/void`];
  expect(await statusesOf(writes.map((path) => anyone.post(`/api/${path}`, {})))).toEqual(
    writes.map(() => 401),
  );
});

test.each([
  ['exams', {}],
  ['comparisons', {}],
  ['comparisons', { games: true }],
])('a repeated POST /api/%s %j starts one run, and each order shows at once', async (kind, options) => {
  const key = { 'idempotency-key': randomUUID() };
  const start = async () =>
    (await operator.post(`/api/${kind}`, { agents: ['slow', 'random'], ...options }, key)).json();
  const created = await start();
  expect(await start()).toEqual(created);
  const path = `/api/${kind}/${Object.values(created as object)[0]}`;
  expect(await operator.json(path)).toMatchObject({ status: 'running' });
  for (const [action, limits, status] of [
    ['pause', {}, 'paused'],
    ['resume', { max_calls: 99 }, 'running'],
    ['cancel', {}, 'cancelled'],
  ] as const) {
    const answer = await (await operator.post(`${path}/${action}`, limits)).json();
    expect([answer, await operator.json(path)]).toMatchObject([{ status, ...limits }, { status }]);
  }
  expect((await operator.post(`/api/${kind}/${randomUUID()}/pause`, {})).status).toBe(404);
});

test('a comparison has one view, whether it asks positions or plays games', async () => {
  const ids = [];
  for (const method of ['exam', 'games']) {
    const id = await api.startComparison({
      agents: ['crasher', 'minimax'],
      games: method === 'games',
      seed: 1,
    });
    const view = await finished(() => api.comparison(id));
    expect(view).toMatchObject({ id, method, agents: ['crasher', 'minimax'], verdict: 'worse' });
    expect([view.low <= view.difference, view.difference <= view.high, view.high < 0]).toEqual([
      true,
      true,
      true,
    ]);
    expect(view.crashes[0]).toBeGreaterThanOrEqual(view.pairs);
    expect(view.crashes[1]).toBe(0);
    expect(view.calls).toBeGreaterThanOrEqual(2 * view.pairs);
    ids.unshift(id);
  }
  expect((await api.comparisons({ limit: 2 })).items.map(({ id }) => id)).toEqual(ids);
});

test('a stack without history refuses an exam, whose results it could never show', async () => {
  const bare = await startLightStack({ agents: AGENTS, without: ['mongodb', 'analyst', 'history'] });
  onTestFinished(() => bare.stop());
  for (const path of ['exams', 'exams/estimate', 'comparisons']) {
    const response = await new Arena(bare.url).post(`/api/${path}`, {
      agents: ['paid', 'random'],
      fresh: true,
    });
    expect(await response.json()).toMatchObject({ status: 409, detail: expect.stringContaining('history') });
  }
});
