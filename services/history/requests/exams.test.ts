import { randomUUID } from 'node:crypto';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import {
  ANSWER_LOG,
  EXAM_LOG,
  type ExamAnswer,
  gapOf,
  MATCH_LOG,
  MAX_ENTRANTS,
  MAX_EXAM_POSITIONS,
  type Result,
  ROSTER_BUCKET,
  SET_VOID,
  scoreOf,
} from '#contracts';
import { ask, Bucket, jsonBytes, LogConsumer } from '#kit';
import { TIME, X_WINS } from '../../../contracts/testing/fixtures.ts';
import { history } from '../app.ts';
import { resultsOf } from '../exams/results.ts';
import { EMPTY_EXAM_TALLY } from '../exams/tally.ts';
import { recordAnswers, recordExams } from '../store/exams/record.ts';
import { purgeLogs } from '../store/retention.ts';
import { examEvent, examinee, failed, positionOf, scored } from '../testing/exams.ts';
import { startHarness } from '../testing/harness.ts';
import { configOf, delivered, game } from '../testing/records.ts';
import { listExamAnswers } from './exam-answers.ts';
import { listComparisons, listExams, readExam, readExamUsage } from './exams.ts';
import { findReusableAnswers, readReusableAnswer } from './reuse.ts';

const TOMORROW = new Date(Date.now() + 86_400_000);

function valueIn<Value>(result: Result<Value>): Value {
  if (!result.ok) throw new Error(result.problem.detail);
  return result.value;
}

test('results equal those of the answers themselves, however often and by however many replicas they are stored', async () => {
  const { bus, db, append } = await startHarness();
  const id = randomUUID();
  const priced = { tokens: { input: 10, output: 2 }, cost_usd: 0.01 };
  const ada = range(90).map((n) =>
    scored(id, 'ada', n, n % 3 ? 'wrong' : 'right', { ...priced, model: `m${n % 2}` }),
  );
  const bob = range(10, 100).map((n) =>
    scored(id, 'bob', n, n % 9 ? 'right' : 'illegal', {
      ...priced,
      reused_from: n < 40 ? randomUUID() : null,
    }),
  );
  const batch = [...ada, ...bob, failed(id, 'ada', priced)].map(delivered);
  await Promise.all(
    [batch.slice(0, 120), batch.slice(60).reverse(), [...batch, ...batch]].map((part) =>
      recordAnswers(db, part),
    ),
  );
  const entrants = [
    examinee('cyd', { kind: 'builtin' }),
    examinee('ada', { answered: 90, spend: { calls: 91, known_cost_usd: 0.9, unpriced_calls: 1 } }),
    examinee('bob', { answered: 90, spend: { calls: 60, known_cost_usd: 0.6, unpriced_calls: 0 } }),
  ];
  await append(EXAM_LOG, [examEvent(id, 0, { positions: 100, entrants })]);

  const view = valueIn(await readExam(db, bus, id));
  expect(view).toMatchObject({ answered: 180, total: 300, cost_usd: null, time_left_ms: null });
  expect(view.estimated_total_cost_usd).toBeCloseTo(1.71);
  expect(view.waiting.map(({ agent }) => agent)).toEqual(['cyd', 'ada', 'bob']);
  const [adas, bobs] = [ada.map(({ data }) => data), bob.map(({ data }) => data)];
  const near = (figures: object | null) =>
    Object.fromEntries(
      Object.entries(figures ?? {}).map(([name, value]) => [name, expect.closeTo(value, 8)]),
    );
  expect(view.results).toMatchObject([
    {
      agent: 'bob',
      ...near(scoreOf(bobs)),
      gap_to_next: near(gapOf(bobs, adas)),
      illegal_rate: 10 / 90,
      reused: 30,
      calls: 60,
      tokens: { input: 600, output: 120 },
      answers_spend: { calls: 90, known_cost_usd: 0.9 },
      mixed_models: false,
    },
    {
      agent: 'ada',
      ...near(scoreOf(adas)),
      gap_to_next: null,
      calls: 91,
      models: ['m0', 'm1'],
      mixed_models: true,
    },
    { agent: 'cyd', answered: 0, score: null, by_level: [], tokens: null },
  ]);
  const { by_level = [], by_theme = [], by_level_and_theme = [] } = view.results[1] ?? {};
  expect([by_level.length, by_theme.length]).toEqual([12, 6]);
  for (const group of [...by_level, ...by_theme, ...by_level_and_theme]) {
    const own = adas.filter(({ position }) =>
      ['level', 'theme'].every((key) => !(key in group) || group[key] === position[key]),
    );
    expect(group).toMatchObject(near(scoreOf(own)));
  }
  expect(await readExamUsage(db, [configOf('bob'), configOf('cyd')])).toMatchObject([
    { exam_answers: 60, tokens_per_call: { input: 10, output: 2 }, cost_per_call_usd: expect.closeTo(0.01) },
  ]);
  expect(await readExam(db, bus, randomUUID())).toMatchObject({ problem: { status: 404 } });
});

test("an agent's usage belongs to the configuration that was scored, not to one whose call failed first", async () => {
  const { db } = await startHarness();
  const id = randomUUID();
  const edited = failed(id, 'ada', { config_id: configOf('edited') });
  for (const event of [edited, scored(id, 'ada', 0), failed(id, 'ada', { config_id: configOf('edited') })])
    await recordAnswers(db, [delivered(event)]);
  expect(await readExamUsage(db, [configOf('ada'), configOf('edited')])).toMatchObject([
    { config_id: configOf('ada'), exam_answers: 1 },
  ]);
});

test('the time left leaves out the answers that will be reused', async () => {
  const { bus, db, append } = await startHarness();
  const id = randomUUID();
  const answers = [scored(id, 'ada', 0), scored(id, 'ada', 1, 'right', { reused_from: randomUUID() })];
  await recordAnswers(db, answers.map(delivered));
  const entrants = [examinee('ada', { answered: 2, reusable: Buffer.from([0b1110, 1]).toString('base64') })];
  await append(EXAM_LOG, [examEvent(id, 0, { entrants, active_ms: 1000 })]);
  expect(valueIn(await readExam(db, bus, id)).time_left_ms).toBe(5000);
});

test("the largest exam's results fit one message", () => {
  const positions = range(MAX_EXAM_POSITIONS).map((number) => ({ ...positionOf(number), number }));
  const models = range(10).map((n) => String(n).repeat(200));
  const entrants = range(MAX_ENTRANTS).map((n) => ({
    ...examinee(`agent-${n}`),
    tally: {
      ...EMPTY_EXAM_TALLY,
      models,
      marks: positions.map(({ number }) => Number((number * 31) % 29 < n + 2)).join(''),
    },
  }));
  const results = resultsOf(entrants, positions);
  expect(results.map(({ by_level_and_theme }) => by_level_and_theme.length)).toEqual(entrants.map(() => 72));
  expect(jsonBytes(results)).toBeLessThan(512 * 1024);
});

test('an exam does not show as finished while an answer is on its way, or once an answer is lost', async () => {
  const { bus, db, run, append, appendAnswers } = await startHarness();
  const id = randomUUID();
  await appendAnswers([scored(id, 'ada', 0), scored(id, 'ada', 1)]);
  const entrants = [examinee('ada', { answered: 2 })];
  const end = examEvent(id, 3, { status: 'finished', positions: 2, entrants, answers_seq: 2 });
  await append(EXAM_LOG, [end]);
  await recordExams(db, [delivered(end)]);
  const shown = async () => [
    valueIn(await readExam(db, bus, id)),
    ...valueIn(await listExams(db, bus, { limit: 5 })).exams,
  ];
  const twice = (view: object) => [view, view];
  expect(await shown()).toMatchObject(twice({ status: 'running', ended_at: null, answered: 0 }));
  await run(history);
  await expect.poll(shown).toMatchObject(twice({ status: 'finished', answered: 2 }));
  await db.deleteFrom('exam_tallies').execute();
  await expect
    .poll(shown)
    .toMatchObject(twice({ status: 'cancelled', reason: expect.stringContaining('lacks 2 of') }));
});

test('answers are filtered, and paged by number and by size', async () => {
  const { bus, db, append } = await startHarness();
  const exam_id = randomUUID();
  await append(EXAM_LOG, [examEvent(exam_id, 0)]);
  const long = { reply: `\0${'x'.repeat(200_000)}` };
  const answers = [
    ...(['right', 'right', 'wrong', 'timeout'] as const).map((outcome, n) =>
      scored(exam_id, 'ada', n, outcome, long),
    ),
    ...(['right', 'illegal', 'right', 'wrong', 'right'] as const).map((outcome, n) =>
      scored(exam_id, 'bob', n, outcome),
    ),
  ];
  await recordAnswers(db, answers.map(delivered));
  const list = (query: object) => listExamAnswers(db, bus, { exam_id, limit: 50, ...query });
  const pagesOf = async (query: object, cursor?: string): Promise<string[]> => {
    const page = valueIn(await list({ ...query, cursor }));
    const names = page.answers.map(({ agent, number }: ExamAnswer) => agent[0] + number).join(' ');
    return [names, ...(page.next_cursor ? await pagesOf(query, page.next_cursor) : [])];
  };
  expect(await pagesOf({})).toEqual(['a0 b0 a1 b1', 'a2 b2 a3 b3 b4']);
  expect(await pagesOf({ agent: 'bob', limit: 2 })).toEqual(['b0 b1', 'b2 b3', 'b4']);
  expect(await pagesOf({ outcome: 'not_right' })).toEqual(['b1 a2 a3 b3']);
  expect(await pagesOf({ outcome: 'wrong', agent: 'bob' })).toEqual(['b3']);
  expect(await pagesOf({ level: positionOf(1).level })).toEqual(['a1 b1']);
  expect(await pagesOf({ theme: 'diagonal' })).toEqual(['a2 b2']);
  expect(await pagesOf({ number: 0 })).toEqual(['a0 b0']);
  expect(await pagesOf({ agent: 'ada', differs_from: 'bob' })).toEqual(['a1 b1 a2 b2']);
  expect(await pagesOf({ agent: 'ada', differs_from: 'bob', outcome: 'not_right' })).toEqual(['a2 b2']);
  expect(valueIn(await list({ limit: 1 })).answers[0]?.attempt.reply).toBe(long.reply);
  for (const [query, status] of [
    [{ cursor: 'junk' }, 400],
    [{ differs_from: 'bob' }, 400],
    [{ agent: 'eve' }, 404],
    [{ exam_id: randomUUID() }, 404],
  ] as const)
    expect(await list(query)).toMatchObject({ problem: { status } });
});

test('a timeout is reused unless the agent now has longer, or another model answers for it', async () => {
  const { bus, db } = await startHarness();
  const [first, second] = [randomUUID(), randomUUID()];
  const late = scored(first, 'ada', 0, 'timeout', { model: null, latency_ms: 999 });
  await recordAnswers(db, [late, scored(first, 'ada', 1, 'right', { model: 'v1' })].map(delivered));
  const positions = [positionOf(0).moves];
  const reusable = (timeout_ms: number) =>
    findReusableAnswers(db, bus, { config_id: configOf('ada'), timeout_ms, positions });
  expect([await reusable(500), await reusable(1000), await reusable(2000)]).toEqual([[0], [0], []]);

  const newer = scored(second, 'ada', 1, 'right', { model: 'v2', started_at: TOMORROW.toISOString() });
  await recordAnswers(db, [delivered(newer)]);
  expect(await reusable(1000)).toEqual([]);
});

test('only a real, timely reply of the current model is reused, from an exam that is not void', async () => {
  const { bus, db, run, append } = await startHarness();
  const id = randomUUID();
  const roster = {
    version: 1,
    runner_id: 'r',
    changed_at: TIME,
    agents: [],
    retired: [],
    config_problem: null,
  } as const;
  const announce = () => new Bucket(bus, ROSTER_BUCKET).put('r', { ...roster, reader_version: 4 });
  const call = { model: 'v1', reader_version: 4, reply: 'Column 3.', started_at: '2026-01-02T00:00:00.000Z' };
  const answers = [
    scored(id, 'ada', 0, 'right', call),
    scored(id, 'ada', 1, 'unreadable', call),
    scored(id, 'ada', 2, 'right', { ...call, reader_version: 3, reply: '3\n' }),
    scored(id, 'ada', 3, 'right', { ...call, reader_version: 3 }),
    scored(id, 'ada', 4, 'timeout', call),
    scored(id, 'ada', 5, 'crashed', call),
    scored(id, 'ada', 6, 'right', { ...call, latency_ms: 1001 }),
    scored(id, 'ada', 7, 'right', { ...call, model: 'v0', started_at: TIME }),
    scored(id, 'ada', 8, 'right', { ...call, prompt: null }),
    scored(id, 'ada', 9, 'right', { ...call, reused_from: randomUUID() }),
    scored(id, 'bob', 10, 'right', call),
  ];
  await recordAnswers(db, answers.map(delivered));
  const asker = { config_id: configOf('ada'), timeout_ms: 1000 };
  const positions = range(12).map((number) => positionOf(number).moves);
  const reusable = () => announce().then(() => findReusableAnswers(db, bus, { ...asker, positions }));
  const read = (number: number) => readReusableAnswer(db, bus, { ...asker, moves: positionOf(number).moves });
  const answerTo = (number: number) => announce().then(() => read(number).then(valueIn));
  // No runner is listed yet, as after a restart of NATS. "None" would make the exam pay for the answer again.
  expect(await read(0)).toMatchObject({ problem: { status: 503 } });
  expect(await reusable()).toEqual([0, 1, 2]);
  expect(await answerTo(1)).toMatchObject({ exam_id: id, attempt: answers[1]?.data.attempt });
  expect(await answerTo(4)).toBeNull();

  await run(history);
  const setVoid = (voided: boolean) => ask(bus, SET_VOID, { kind: 'exam', id, voided });
  await expect.poll(() => setVoid(true)).toMatchObject({ ok: true });
  expect([await reusable(), await answerTo(1), await readExamUsage(db, [asker.config_id])]).toEqual([
    [],
    null,
    [],
  ]);
  await setVoid(false);
  expect(await reusable()).toEqual([0, 1, 2]);

  await append(
    MATCH_LOG,
    game('ada', 'bob', X_WINS, { attempt: { model: 'v2' }, time: TOMORROW.toISOString() }),
  );
  await expect.poll(reusable).toEqual([]);
});

test('exams and comparisons are listed in pages, newest first', async () => {
  const { bus, db } = await startHarness();
  const comparison = {
    verdict: 'undecided',
    pairs: 0,
    difference: 0,
    low: -100,
    high: 100,
    margin: 10,
  } as const;
  const ids = range(3).map(() => randomUUID());
  const events = ids.map((id, n) =>
    examEvent(id, 1, { started_at: `2026-01-0${9 - n}T00:00:00.000Z`, ...(n !== 1 && { comparison }) }),
  );
  await recordExams(db, events.map(delivered));
  const exams = valueIn(await listExams(db, bus, { limit: 2 }));
  expect(exams.exams.map(({ id }) => id)).toEqual(ids.slice(0, 2));
  expect(await listExams(db, bus, { limit: 2, cursor: exams.next_cursor ?? '' })).toMatchObject({
    value: { exams: [{ id: ids[2] }], next_cursor: null },
  });
  const first = valueIn(await listComparisons(db, { limit: 1 }));
  const second = valueIn(await listComparisons(db, { limit: 1, cursor: first.next_cursor ?? '' }));
  expect([first.ids, second]).toEqual([[ids[0]], { ids: [ids[2]], next_cursor: null }]);
});

test("retention spares what is not stored yet, and an unsettled exam's answers and latest event", async () => {
  const { bus, db, run, append, appendAnswers } = await startHarness();
  const [ended, paused] = [randomUUID(), randomUUID()];
  const left = async () => {
    await purgeLogs(bus, db, TOMORROW);
    const infos = await Promise.all(
      [EXAM_LOG, ANSWER_LOG].map(({ stream }) => bus.link.manager.streams.info(stream)),
    );
    return infos.map(({ state }) => state.messages);
  };
  const storeUpTo = async (seq: number) => {
    for (const spec of [EXAM_LOG, ANSWER_LOG])
      await expect
        .poll(() => new LogConsumer<unknown>(bus, spec, 'history').acknowledgedSeq())
        .toBeGreaterThanOrEqual(spec === EXAM_LOG ? seq : 3);
  };
  await append(EXAM_LOG, [
    examEvent(ended, 1, { status: 'cancelled' }),
    examEvent(paused, 0),
    examEvent(paused, 1, { status: 'paused' }),
  ]);
  await appendAnswers([scored(ended, 'ada', 0), scored(paused, 'ada', 0), scored(paused, 'ada', 1)]);
  expect(await left()).toEqual([3, 3]);
  await run(history);
  await storeUpTo(3);
  expect(await left()).toEqual([1, 2]);
  await append(EXAM_LOG, [examEvent(paused, 2, { status: 'cancelled' })]);
  await storeUpTo(4);
  expect(await left()).toEqual([0, 0]);
  expect(await readExam(db, bus, paused)).toMatchObject({ value: { status: 'cancelled', answered: 2 } });
});
