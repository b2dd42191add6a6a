/** Exams through the HTTP API, on models whose behaviour each test scripts. */
import { range } from 'es-toolkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { boardText, type ComparisonView, type ExamPosition, type ExamView, openColumns } from '#contracts';
import { Arena } from '#harness/arena';
import { Exam } from '#harness/exams';
import { type LightStack, startLightStack } from '#harness/light-stack';
import { type Answer, type ModelApi, startModelApi } from '#harness/model-api';
import { positionAt } from '../../../services/game-engine/exams/bank.ts';

type Script = (position: ExamPosition, model: string, number: number) => Answer | Promise<Answer>;

const right = ({ best_columns }: ExamPosition): Answer => ({ text: `${best_columns[0]}` });
const wrong = ({ moves, best_columns }: ExamPosition): Answer => ({
  text: `${openColumns(moves).find((column) => !best_columns.includes(column))}`,
});

let api: ModelApi;
let stack: LightStack;
let arena: Arena;
let script: Script;
let seed = 0;

/** Scripts the models for a new seed, and returns that seed. */
function serve(next: Script): number {
  api.calls.length = 0;
  script = next;
  return ++seed;
}

const resultOf = ({ results }: ExamView, id: string) => results.find(({ agent }) => agent === id)!;
const callsOf = (id: string) => api.calls.filter(({ model }) => model === id).length;

beforeAll(async () => {
  api = await startModelApi(({ model, body }) => {
    const isAsked = (number: number) =>
      body.includes(JSON.stringify(boardText(positionAt(1, seed, number).moves)).slice(1, -1));
    const number = range(1000).find(isAsked)!;
    return script(positionAt(1, seed, number), model, number);
  });
  const model = (id: string) => ({
    kind: 'api',
    provider: 'openai-compatible',
    base_url: `${api.url}/v1`,
    model: id,
    price: { call: 0.01 },
    concurrency: 'unlimited',
  });
  const agents = { ada: model('ada'), bob: model('bob'), crasher: { kind: 'command', command: ['false'] } };
  stack = await startLightStack({ agents: stringify({ agents }) });
  arena = new Arena(stack.url);
});
afterAll(() => Promise.all([stack?.stop(), api?.stop()]));

test('built-in bots are ranked, and a seed repeats their answers', async () => {
  const request = { agents: ['random', 'greedy', 'minimax'], positions: 100, seed: 7 };
  const exams = [await Exam.start(arena, request), await Exam.start(arena, request)];
  const answers = [];
  for (const exam of exams) {
    const { results } = await exam.until({ status: 'finished', answered: 300, cost_usd: 0 });
    expect(results).toMatchObject(['minimax', 'greedy', 'random'].map((agent) => ({ agent, reused: 0 })));
    answers.push((await exam.answers()).map(({ agent, number, column }) => [agent, number, column]));
  }
  expect(answers[0]).toHaveLength(300);
  expect(answers[1]).toEqual(answers[0]);
});

test("an agent's own faults are scored once, and a provider's failure is asked again", async () => {
  let hasFailed = false;
  const seed = serve((position, _model, number) => {
    if (number === 0) return { text: 'No idea.' };
    if (number === 1) return wrong(position);
    if (number === 2) return { text: 'Let me think', isCutOff: true };
    if (number !== 3 || hasFailed) return right(position);
    hasFailed = true;
    return { status: 503, message: 'Overloaded.' };
  });
  const exam = await Exam.start(arena, { agents: ['ada', 'crasher'], positions: 6, seed });
  const view = await exam.until({ status: 'finished', answered: 12 });
  expect(resultOf(view, 'ada')).toMatchObject({
    outcomes: { unreadable: 1, wrong: 1, cut_off: 1, right: 3 },
    spend: { calls: 7, free_calls: 1, known_cost_usd: 0.06 },
  });
  expect(resultOf(view, 'crasher').outcomes.crashed).toBe(6);
  expect(api.calls).toHaveLength(7);
});

test('a capped exam is balanced although one agent is held, and a resumed one repeats no call', async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  const seed = serve(async (position, model) => {
    if (model === 'bob') await held;
    return right(position);
  });
  const exam = await Exam.start(arena, {
    agents: ['ada', 'bob'],
    positions: 30,
    seed,
    fresh: true,
    max_calls: 24,
  });
  await exam.until({ answered: 12 });
  release();
  await exam.until({ status: 'paused', answered: 24, reason: expect.stringContaining('max_calls of 24') });
  expect([callsOf('ada'), callsOf('bob')]).toEqual([12, 12]);

  expect(await exam.steer('resume')).toMatchObject({ status: 409 });
  await exam.steer('resume', { max_calls: null, max_cost_usd: 0.4 });
  await exam.until({ status: 'paused', answered: 40, cost_usd: 0.4 });
  await exam.steer('resume', { max_cost_usd: 0.6 });
  await exam.until({ status: 'finished', answered: 60, cost_usd: 0.6 });
  expect(api.calls).toHaveLength(60);
});

test('earlier answers are reused at no cost, even at the cap, unless the exam is fresh or theirs is void', async () => {
  const seed = serve(right);
  const finished = async (request: object) => {
    api.calls.length = 0;
    const exam = await Exam.start(arena, { agents: ['ada'], positions: 20, seed, ...request });
    return { exam, view: await exam.until({ status: 'finished' }) };
  };
  const first = await finished({ fresh: true });

  const second = await finished({ agents: ['ada', 'bob'], positions: 25, max_calls: 30 });
  expect([callsOf('ada'), callsOf('bob')]).toEqual([5, 25]);
  expect(resultOf(second.view, 'ada')).toMatchObject({ right: 25, reused: 20, spend: { calls: 5 } });
  expect((await second.exam.answers())[0]).toMatchObject({ agent: 'ada', reused_from: first.exam.id });

  await first.exam.steer('void', { reason: 'A test.' });
  await finished({});
  expect(api.calls).toHaveLength(20);
  await finished({ fresh: true });
  expect(api.calls).toHaveLength(20);
});

test('a cancel aborts the calls under way, and counts them', async () => {
  const seed = serve(() => new Promise(() => {}));
  const exam = await Exam.start(arena, { agents: ['ada'], seed, fresh: true, concurrency: 3 });
  await expect.poll(() => api.calls).toHaveLength(3);
  await exam.steer('cancel');
  await exam.until({ status: 'cancelled', answered: 0, spend: { calls: 3, known_cost_usd: 0.03 } });
  expect(await exam.steer('resume')).toMatchObject({ status: 409, detail: 'The exam was cancelled.' });
});

test('a comparison ends at its verdict with an exact cost, and wastes few calls', async () => {
  const seed = serve((position, model) => (model === 'ada' ? right : wrong)(position));
  const started = await arena.post('/api/comparisons', { agents: ['ada', 'bob'], seed, fresh: true });
  const { comparison_id } = (await started.json()) as { comparison_id: string };
  await new Exam(arena, comparison_id).until({ status: 'finished' });
  const view = await arena.json<ComparisonView>(`/api/comparisons/${comparison_id}`);
  expect(view).toMatchObject({
    verdict: 'better',
    calls: api.calls.length,
    cost_usd: api.calls.length / 100,
  });
  expect(view.calls).toBeLessThanOrEqual(2 * view.pairs + 6);
});

test.each([
  ['/api/exams', { agents: ['ada', 'nobody'] }, 'There is no agent "nobody"'],
  ['/api/exams', { agents: ['human'] }, '"human" cannot take an exam'],
  ['/api/exams', { agents: ['ada', 'ada'] }, '"ada" is named twice'],
  ['/api/exams', { agents: ['crasher'], max_cost_usd: 1 }, 'needs a price for "crasher"'],
  ['/api/exams', { agents: ['ada'], bank: 9 }, 'no such version of the bank, only version 1'],
  ['/api/exams', { agents: ['ada'], positions: 5001 }, 'from 1 to 5000'],
  ['/api/comparisons', { agents: ['ada', 'ada'] }, 'compared with itself'],
])('POST %s refuses %j', async (path, request, detail) => {
  const response = await arena.post(path, request);
  expect(await response.json()).toMatchObject({ status: 400, detail: expect.stringContaining(detail) });
});
