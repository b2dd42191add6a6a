import { range, sumBy } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  type AnswerEvent,
  type AskedPosition,
  type ExamQuestion,
  type ExamRequest,
  type ExamState,
  type Fault,
  HUMAN,
  openColumns,
  type Reading,
} from '#contracts';
import { attemptOf, CONFIG_ID } from '../../../contracts/testing/fixtures.ts';
import { MAX_FAILURES_IN_A_ROW } from '../studies/backoff.ts';
import { answerEvent, reusedEvent, unusedEvent, withdrawnEvent } from './answers.ts';
import { positionAt } from './bank.ts';
import { isReused } from './questions.ts';
import { decide, type ExamCommand, type ExamSetup, open } from './rules.ts';

const OVERLOADED: Fault = { kind: 'provider_unavailable', message: 'Overloaded.' };
const HOUR_MS = 3_600_000;

/** An exam of paid agents, with its log of answers and a clock. Each call costs a cent. */
class Harness {
  state: ExamState;
  readonly log: AnswerEvent[] = [];
  offered: Set<string>;
  now = 0;

  constructor(agents: string[], request: Partial<ExamRequest> = {}, setup: Partial<ExamSetup> = {}) {
    const price = { input: 0, output: 0, call: 0.01 };
    const entries = agents.map((id) => ({ ...HUMAN, id, config_id: CONFIG_ID, kind: 'api' as const, price }));
    const plan = { agents: entries, bank: 1 as const, positions: request.positions ?? 40 };
    const fixed = { exam_id: crypto.randomUUID(), seed: 1, reusable: [], answers_seq: 0 };
    this.state = open({ agents, ...request }, { ...plan, ...fixed, ...setup }, this.time).data;
    this.offered = new Set(agents);
    this.advance();
  }

  get time() {
    return new Date(this.now).toISOString();
  }

  command(command: ExamCommand) {
    const events = decide(this.state, command, this.time);
    if (events.ok) this.state = events.value[0]?.data ?? this.state;
    return events;
  }

  advance() {
    const answers = this.log.map((event, place) => ({ event, seq: place + 1 })).slice(this.state.answers_seq);
    return this.command({ type: 'advance', answers, offered: this.offered });
  }

  asked(question: ExamQuestion): AskedPosition {
    const { exam_id, entrants } = this.state;
    return {
      exam_id,
      question,
      agent: entrants[question.entrant]!,
      position: positionAt(1, 1, question.number),
    };
  }

  answer(
    question: ExamQuestion,
    how: boolean | Reading | null = true,
    attempt = attemptOf({ cost_usd: 0.01 }),
  ) {
    const asked = this.asked(question);
    const { moves, best_columns } = asked.position;
    const column = openColumns(moves).find((open) => best_columns.includes(open) === how)!;
    const event = answerEvent(
      asked,
      { attempt, reading: typeof how === 'boolean' ? { column } : how },
      this.time,
    );
    const isReuse = isReused(this.state, question) && event.type === 'agora.answer.scored';
    this.log.push(isReuse ? reusedEvent(asked, event.data, this.time) : event);
    this.advance();
    return event;
  }

  /** Answers the open questions that `pick` accepts, until none is left. */
  answerAll(pick = (_question: ExamQuestion) => true, how = (_question: ExamQuestion) => true) {
    for (let next = this.state.running.find(pick); next; next = this.state.running.find(pick))
      this.answer(next, how(next));
  }

  get answered() {
    return this.state.entrants.map(({ answered }) => answered);
  }

  get calls() {
    return sumBy(this.state.entrants, ({ spend }) => spend.calls);
  }
}

test.each([
  [{ fault: { kind: 'invalid_reply', message: '' } }, 'unreadable'],
  [{ fault: { kind: 'invalid_reply', message: '', cause: 'token_limit' } }, 'cut_off'],
  [{ fault: { kind: 'timeout', message: '' } }, 'timeout'],
  [{ fault: { kind: 'agent_error', message: '' } }, 'crashed'],
  [{ column: 0 }, 'illegal'],
  [{ column: 1 }, 'wrong'],
  [{ column: 3 }, 'right'],
] as const)('%j is scored as %s', (reading, outcome) => {
  const asked = new Harness(['ada']).asked({ entrant: 0, number: 0, try: 0 });
  const position = { ...asked.position, moves: [0, 0, 0, 0, 0, 0], best_columns: [3] };
  expect(answerEvent({ ...asked, position }, { attempt: attemptOf(), reading }, '').data).toMatchObject({
    outcome,
  });
});

test('the answer of a bot whose files changed is charged, and not scored', () => {
  const exam = new Harness(['ada']);
  exam.answer(exam.state.running[0]!, true, attemptOf({ config_id: 'ffffffffffff' }));
  expect(exam.state.entrants).toMatchObject([
    {
      answered: 0,
      spend: { calls: 1 },
      trouble: { reason: expect.stringContaining('files of ada have changed') },
    },
  ]);
});

test.each([{}, { max_calls: 1000 }, { max_cost_usd: 10 }])(
  'a slow agent holds up no other, under %j',
  (limits) => {
    const exam = new Harness(['slow', 'quick'], limits);
    exam.answerAll(({ entrant }) => entrant === 1);
    expect(exam.answered).toEqual([0, 40]);
  },
);

test('the questions of an agent without a runner leave room for the others', () => {
  const exam = new Harness(['gone', 'ada'], { concurrency: 1 });
  exam.offered.delete('gone');
  exam.advance();
  exam.answerAll(({ entrant }) => entrant === 1);
  expect(exam.answered).toEqual([0, 40]);
});

test('a failing agent backs off while the others finish, and then pauses the exam with the cause', () => {
  const exam = new Harness(['down', 'ada']);
  const failAll = () => {
    for (const question of exam.state.running.filter(({ entrant }) => entrant === 0))
      exam.answer(question, { fault: OVERLOADED });
  };
  failAll();
  failAll();
  exam.answerAll();
  expect(exam.state).toMatchObject({
    status: 'running',
    running: [],
    entrants: [{ answered: 0 }, { answered: 40 }],
  });
  for (let failures = 2; failures < MAX_FAILURES_IN_A_ROW; failures++) {
    exam.now += HOUR_MS;
    exam.advance();
    expect(exam.state.running).toHaveLength(1);
    failAll();
  }
  expect(exam.state).toMatchObject({
    status: 'paused',
    reason: 'down has failed 24 times in a row. Overloaded.',
  });
  exam.command({ type: 'resume', limits: {}, newlyPriced: new Set() });
  exam.advance();
  exam.answerAll();
  expect(exam.state).toMatchObject({ status: 'finished', entrants: [{ answered: 40 }, { answered: 40 }] });
});

test("a provider's Retry-After is kept to", () => {
  const exam = new Harness(['ada'], { concurrency: 1 });
  exam.answer(exam.state.running[0]!, { fault: { ...OVERLOADED, retry_after_ms: 20_000 } });
  exam.now = 19_999;
  expect(exam.advance()).toEqual({ ok: true, value: [] });
  exam.now = 20_000;
  exam.advance();
  expect(exam.state.running).toEqual([{ entrant: 0, number: 0, try: 1 }]);
});

test('a position at which the provider always fails waits until the others are answered', () => {
  const exam = new Harness(['ada'], { concurrency: 1 });
  while (exam.answered[0] !== 39) {
    exam.now += HOUR_MS;
    exam.advance();
    const question = exam.state.running[0]!;
    exam.answer(question, question.number > 0 || { fault: OVERLOADED });
  }
  expect(exam.calls).toBe(39 + 3);
});

test('in any order of answers and failures, a capped exam stops balanced at its cap, and then finishes', () => {
  const cases = fc.record({
    agents: fc.integer({ min: 1, max: 4 }),
    concurrency: fc.integer({ min: 1, max: 10 }),
    max_calls: fc.integer({ min: 1, max: 40 }),
    reusable: fc.subarray(range(30), { maxLength: 12 }),
    picks: fc.infiniteStream(fc.nat()),
    failures: fc.nat({ max: 2 }),
  });
  const property = fc.property(cases, ({ agents, reusable, picks, failures, ...limits }) => {
    const exam = new Harness(
      ['a', 'b', 'c', 'd'].slice(0, agents),
      { ...limits, positions: 60 },
      { reusable: [reusable] },
    );
    for (let step = 0; exam.state.status === 'running'; step++) {
      const { running } = exam.state;
      const calls = running.filter((question) => !isReused(exam.state, question));
      expect(calls.length).toBeLessThanOrEqual(Math.min(limits.concurrency, limits.max_calls - exam.calls));
      const question = running[picks.next().value % running.length]!;
      exam.answer(question, step < failures && calls.includes(question) ? null : true);
    }
    expect([exam.state.status, exam.calls]).toEqual(['paused', limits.max_calls]);
    if (failures === 0)
      expect(Math.max(...exam.answered) - Math.min(...exam.answered)).toBeLessThanOrEqual(1);

    exam.command({ type: 'resume', limits: { max_calls: null }, newlyPriced: new Set() });
    exam.advance();
    exam.answerAll();
    const scored = exam.log.filter(({ type }) => type === 'agora.answer.scored');
    expect(new Set(scored.map(({ data }) => `${data.agent} ${data.number}`)).size).toBe(60 * agents);
    expect([exam.state.status, scored.length]).toEqual(['finished', 60 * agents]);
  });
  fc.assert(property, { seed: 16, numRuns: 40 });
});

test('a dollar cap is passed by less than one call for each agent', () => {
  const exam = new Harness(['a', 'b', 'c'], { max_cost_usd: 0.305, concurrency: 64 });
  exam.answerAll(({ entrant }) => entrant === 0);
  exam.answerAll();
  expect(exam.state.status).toBe('paused');
  expect(exam.answered).toEqual([11, 11, 11]);
});

test('an exam pauses at a cap that is a rounding error above its cost', () => {
  const exam = new Harness(['ada'], { max_cost_usd: 0.1 + 0.2 });
  exam.answerAll();
  expect([exam.state.status, exam.calls]).toEqual(['paused', 30]);
});

test('a reusable answer that has gone is asked of the agent', () => {
  const exam = new Harness(['ada'], { positions: 1 }, { reusable: [[0]] });
  exam.log.push(withdrawnEvent(exam.asked(exam.state.running[0]!), exam.time));
  exam.advance();
  exam.answerAll();
  expect([exam.state.status, exam.calls]).toEqual(['finished', 1]);
});

test('a state restored from before its latest answers counts them, and asks only the rest', () => {
  const exam = new Harness(['ada', 'bob']);
  const older = exam.state;
  exam.answerAll(({ number }) => number < 30 && number !== 12);
  exam.state = older;
  exam.advance();
  exam.answerAll();
  expect([exam.state.status, exam.answered, exam.calls]).toEqual(['finished', [40, 40], 80]);
});

test('a call that ends after a cancel is still charged, once', () => {
  const exam = new Harness(['ada'], { concurrency: 1 });
  const asked = exam.asked(exam.state.running[0]!);
  exam.command({ type: 'cancel' });
  exam.log.push(
    withdrawnEvent(asked, exam.time),
    unusedEvent(asked, attemptOf({ cost_usd: 0.25 }), exam.time),
  );
  exam.advance();
  expect(exam.advance()).toEqual({ ok: true, value: [] });
  expect(exam.state).toMatchObject({
    status: 'cancelled',
    running: [],
    to_retry: [],
    entrants: [{ spend: { calls: 1, known_cost_usd: 0.25 } }],
  });
});

test("a comparison's result does not depend on the order in which answers arrive", () => {
  const isRight = ({ entrant, number }: ExamQuestion) => number % (entrant === 0 ? 5 : 2) !== 0;
  const resultWith = (pick: (open: number) => number) => {
    const exam = new Harness(['ada', 'bob'], { positions: 1000 }, { margin: 10 });
    while (exam.state.status === 'running') {
      const question = exam.state.running[pick(exam.state.running.length)]!;
      exam.answer(question, isRight(question));
    }
    expect(exam.calls).toBeLessThanOrEqual(2 * exam.state.comparison!.pairs + 6);
    return exam.state.comparison;
  };
  const inOrder = resultWith(() => 0);
  expect(inOrder).toMatchObject({ verdict: 'better' });
  expect(resultWith((open) => open - 1)).toEqual(inOrder);
});

test('a comparison that runs out of positions ends undecided', () => {
  const exam = new Harness(['ada', 'bob'], { positions: 6 }, { margin: 10 });
  exam.answerAll();
  expect(exam.state).toMatchObject({ status: 'finished', comparison: { verdict: 'undecided', pairs: 6 } });
});

test('an exam that stands still for 30 days is cancelled', () => {
  const exam = new Harness(['ada']);
  exam.now = 30 * 24 * HOUR_MS;
  exam.advance();
  expect(exam.state).toMatchObject({ status: 'cancelled', reason: 'It stood still for 30 days.' });
});
