import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  type Announcement,
  type FaultKind,
  HUMAN,
  planTournament,
  type Reading,
  type ResumeRequest,
  type TournamentEvent,
  type TournamentRequest,
  tournamentEventSchema,
  tournamentStateSchema,
  tournamentViewOf,
} from '#contracts';
import { DRAWN_GAME, playOut, SEEDED, setupOf, TIME, X_WINS } from '../../../contracts/testing/fixtures.ts';
import { MAX_FAILURES_IN_A_ROW } from '../studies/backoff.ts';
import type { EndedMatch } from './results.ts';
import { decide, open, type TournamentCommand } from './rules.ts';
import { roundOf, sidesOf } from './schedule.ts';

const AGENTS = ['ada', 'bob', 'cy', 'di', 'dear'];
const configIdOf = (id: string) => String(AGENTS.indexOf(id)).repeat(12);
const ROSTER = [
  {
    changed_at: TIME,
    agents: AGENTS.map((id) => ({
      ...HUMAN,
      id,
      kind: 'api',
      config_id: configIdOf(id),
      has_price: id !== 'di',
      price: id === 'dear' ? { input: 0, output: 75, call: 0 } : null,
      reasoning: { effort: null },
    })),
  },
] as unknown as Announcement[];

const faults = (kind: FaultKind, count = 1): Reading[] =>
  Array(count).fill({ fault: { kind, message: `${kind}.` } });
const OUTAGE = faults('provider_unavailable', 7);
const REFUSAL = faults('provider_refused');

/** A tournament in memory, with a clock that the test winds. */
class Course {
  readonly events: TournamentEvent[];
  readonly begun: string[] = [];
  now = Date.parse(TIME);
  offered = new Set(AGENTS);

  constructor(terms: Partial<TournamentRequest> & { margin?: number } = {}) {
    const request = { agents: AGENTS.slice(0, 2), pairs: 1, concurrency: 1, seed: 1, ...terms };
    const plan = planTournament(request, ROSTER);
    if (!plan.ok) throw new Error(plan.problem.detail);
    this.events = [open(crypto.randomUUID(), request, plan.value, TIME)];
    this.proceed();
  }

  get state() {
    return tournamentStateSchema.parse(this.events.at(-1)!.data);
  }

  get view() {
    return tournamentViewOf(this.state, [], ROSTER, new Date(this.now).toISOString());
  }

  send(command: TournamentCommand) {
    const decided = decide(this.state, command, new Date(this.now).toISOString());
    if (!decided.ok) throw new Error(`${decided.problem.status} ${decided.problem.detail}`);
    this.events.push(...decided.value);
    return decided.value;
  }

  proceed(afterMs = 0) {
    this.now += afterMs;
    while (
      this.send({ type: 'proceed', offered: this.offered, match_id: crypto.randomUUID() })[0]?.type ===
      'agora.tournament.scheduled'
    ) {
      const fixture = this.state.running.at(-1)!;
      this.begun.push(
        `${roundOf(fixture)} ${sidesOf(this.state, fixture)
          .map(({ id }) => id)
          .join('-')}`,
      );
    }
  }

  /** Ends a running match with these answers, each of which cost ten cents. */
  end(answers: (number | Reading)[], place = 0, attempt: object = { cost_usd: 0.1 }) {
    const fixture = this.state.running[place]!;
    const [x, o] = sidesOf(this.state, fixture);
    const setup = setupOf({ match_id: fixture.match_id, agent_a: x.id, agent_b: o.id });
    const match = playOut(answers, { setup, attempt }).at(-1)!.data as EndedMatch;
    this.send({ type: 'report', match });
    this.proceed();
    return match;
  }

  resume(limits: ResumeRequest, newlyPriced: string[] = []) {
    this.send({ type: 'resume', limits, running: [], newlyPriced: new Set(newlyPriced) });
  }

  playOn() {
    while (this.state.running.length > 0) this.end(X_WINS);
  }
}

describe('the schedule', () => {
  test('goes opening by opening, each from both sides', () => {
    const course = new Course({ agents: ['ada', 'bob', 'cy'], pairs: 2 });
    course.playOn();
    const round = ['ada-bob', 'bob-ada', 'ada-cy', 'cy-ada', 'bob-cy', 'cy-bob'];
    expect(course.begun).toEqual([0, 1].flatMap((opening) => round.map((sides) => `${opening} ${sides}`)));
    expect(course.view).toMatchObject({ status: 'finished', played: 12, total: 12 });
  });

  test.each([4, 5, 6])('of %i agents has each play once before any plays twice', (count) => {
    const agents = Array.from({ length: count }, (_, place) => `a${place}`);
    const roster = [
      { changed_at: TIME, agents: agents.map((id) => ({ ...HUMAN, id, kind: 'api', config_id: id })) },
    ] as unknown as Announcement[];
    const plan = planTournament({ agents, pairs: 1 }, roster);
    const seats = plan.ok ? plan.value.pairings.flatMap(({ a, b }) => [a, b]) : [];
    const perRound = count - (count % 2);
    expect(seats).toHaveLength(count * (count - 1));
    for (let at = 0; at < seats.length; at += perRound)
      expect(new Set(seats.slice(at, at + perRound)).size).toBe(perRound);
  });

  test('of a gauntlet has only the first agent meet the others', () => {
    const course = new Course({ agents: ['cy', 'ada', 'bob'], format: 'gauntlet' });
    course.playOn();
    expect(course.begun).toEqual(['0 cy-ada', '0 ada-cy', '0 cy-bob', '0 bob-cy']);
  });

  test('leaves out an agent that no runner offers, which then catches up', () => {
    const course = new Course({ agents: ['ada', 'bob', 'cy'], pairs: 2 });
    course.offered.delete('cy');
    course.playOn();
    expect(course.view).toMatchObject({ status: 'running', played: 4, is_even: false });
    course.offered.add('cy');
    course.proceed();
    course.playOn();
    expect(course.view).toMatchObject({ status: 'finished', played: 12 });
  });
});

test('standings count a draw as half, and the time left follows the pace', () => {
  const course = new Course({ pairs: 2 });
  course.now += 1000;
  course.end(DRAWN_GAME);
  course.send({ type: 'pause' });
  course.now += 60_000;
  course.resume({});
  course.now += 1000;
  course.end(X_WINS);
  expect(course.view.standings).toMatchObject([
    { agent: 'bob', points: 1.5, wins: 1, draws: 1, spend: { calls: 25, known_cost_usd: 2.5 } },
    { agent: 'ada', points: 0.5, losses: 1 },
  ]);
  expect(course.view.time_left_ms).toBe(2000);
});

test('the time left is unknown while an agent has yet to end a game', () => {
  const course = new Course({ agents: ['ada', 'bob', 'cy'] });
  const timesLeft = [1, 2, 3].map(() => {
    course.now += 1000;
    course.end(X_WINS);
    return course.view.time_left_ms;
  });
  expect(timesLeft).toEqual([null, null, 3000]);
});

describe("a provider's failure", () => {
  test('that strikes one game again and again is replayed twice, and then given up', () => {
    const course = new Course({ pairs: 3, concurrency: 2 });
    for (let tries = 0; tries < 3; tries++) {
      course.end(
        OUTAGE,
        course.state.running.findIndex(({ game }) => game === 0),
      );
      course.end(
        X_WINS,
        course.state.running.findIndex(({ game }) => game !== 0),
      );
    }
    course.playOn();
    expect(course.begun.filter((game) => game === '0 ada-bob')).toHaveLength(3);
    expect(course.view).toMatchObject({ status: 'finished', played: 5, given_up: 1 });
  });

  test("at a usage limit pauses that agent's pairings with the reason, and costs no game", () => {
    const course = new Course({ agents: ['ada', 'bob', 'cy'], concurrency: 3 });
    course.end(REFUSAL);
    course.end([3, ...REFUSAL]);
    course.end(REFUSAL);
    expect(course.view.waiting).toEqual([
      { agent: 'ada', reason: 'provider_refused.', retry_at: '2026-01-01T00:00:30.000Z' },
    ]);
    course.playOn();
    expect(course.begun.slice(3)).toEqual(['0 bob-cy', '0 cy-bob']);
    expect(course.state.running).toEqual([]);

    for (const waitMs of [30_000, 60_000, 120_000, 240_000]) {
      course.proceed(waitMs - 1);
      expect(course.state.running).toHaveLength(0);
      course.proceed(1);
      expect(course.state.running).toHaveLength(1);
      const [x] = sidesOf(course.state, course.state.running[0]!);
      course.end(waitMs === 240_000 ? X_WINS : x.id === 'ada' ? REFUSAL : [3, ...REFUSAL]);
    }
    expect(course.state.running).toHaveLength(3);
    course.playOn();
    expect(course.view).toMatchObject({ status: 'finished', played: 6, given_up: 0, waiting: [] });
  });

  test.each([
    ['its first call', REFUSAL],
    ['a later call', [3, 3, ...REFUSAL]],
  ])('that refuses one game at %s holds up no other, and that game is given up', (_name, refused) => {
    const course = new Course({ pairs: 3 });
    for (let step = 0; step < 20 && course.state.status === 'running'; step++) {
      if (course.state.running.length === 0) course.proceed(60_000);
      else course.end(course.state.running[0]?.game === 0 ? refused : X_WINS);
    }
    expect(course.view).toMatchObject({ status: 'finished', played: 5, given_up: 1 });
  });

  test('that never ends pauses the tournament, and then even that wait ends', () => {
    const course = new Course();
    for (let failure = 0; failure < MAX_FAILURES_IN_A_ROW; failure++) {
      const [x] = sidesOf(course.state, course.state.running[0]!);
      course.end(x.id === 'ada' ? OUTAGE : [3, ...OUTAGE]);
      course.proceed(3_600_000);
    }
    expect(course.view).toMatchObject({
      status: 'paused',
      reason: expect.stringContaining('ada has failed 24 times'),
    });
    course.proceed(30 * 86_400_000);
    expect(course.view).toMatchObject({ status: 'cancelled', reason: 'It stood still for 30 days.' });
  });

  test("is not what a bot's crash is: that is a loss", () => {
    const course = new Course();
    course.end(faults('agent_error'));
    expect(course.view).toMatchObject({
      played: 1,
      waiting: [],
      standings: [{ agent: 'bob', wins: 1 }, { agent: 'ada' }],
    });
  });
});

describe('a cap', () => {
  test.each([
    [{ max_cost_usd: 0.7 }, { max_cost_usd: 5 }],
    [{ max_calls: 7 }, { max_calls: null }],
  ])('of %j pauses it until it is raised', (cap, raised) => {
    const course = new Course(cap);
    course.end(X_WINS);
    expect(course.view).toMatchObject({
      status: 'paused',
      reason: expect.stringContaining(Object.keys(cap)[0]!),
      played: 1,
    });
    expect(() => course.resume({})).toThrow('409');
    course.resume(raised);
    course.proceed();
    course.playOn();
    expect(course.view.status).toBe('finished');
  });

  test('on cost refuses an agent without a price, at the start and later', () => {
    expect(() => new Course({ agents: ['ada', 'di'], max_cost_usd: 1 })).toThrow(
      /price for "di".*price: \{ input/,
    );
    const course = new Course({ agents: ['ada', 'di'] });
    expect(() => course.resume({ max_cost_usd: 1 })).toThrow('price for "di"');
    course.resume({ max_cost_usd: 1 }, ['di']);
    expect(course.view.max_cost_usd).toBe(1);
  });

  test('on cost pauses when calls keep timing out, since their cost is unknown, and resuming allows a few more', () => {
    const course = new Course({ max_cost_usd: 1, pairs: 20 });
    const playedUntilPaused = () => {
      while (course.state.status === 'running') course.end(faults('timeout'), 0, { cost_usd: null });
      return course.view.played;
    };
    expect(playedUntilPaused()).toBe(7);
    expect(course.view).toMatchObject({
      reason: expect.stringContaining('4 calls of ada timed out'),
      cost_usd: null,
    });
    course.resume({});
    course.proceed();
    expect(playedUntilPaused()).toBe(14);
  });

  test('on cost counts the calls that played no move, at the average where their cost is unknown', () => {
    const course = new Course({ max_cost_usd: 2, pairs: 20 });
    const breakOff = (calls: number) => {
      course.send({
        type: 'charge',
        match_id: crypto.randomUUID(),
        attempt_id: crypto.randomUUID(),
        agent: 'ada',
        spend: { calls, known_cost_usd: 0, unpriced_calls: calls },
      });
      course.send({ type: 'halt-at-cap', running: [] });
    };
    course.end(X_WINS);
    breakOff(12);
    expect(course.view).toMatchObject({ status: 'running', spend: { calls: 19 }, cost_usd: null });
    breakOff(1);
    expect(course.view).toMatchObject({
      status: 'paused',
      reason: expect.stringContaining(
        '$0.70 is known to be spent, and an estimated $1.30 on 13 calls of unknown cost',
      ),
      counted_cost_usd: 2,
    });
  });

  test('on cost does not let calls that the provider turned away lower the average', () => {
    const course = new Course({ max_cost_usd: 0.8, pairs: 20 });
    course.end(X_WINS);
    course.end(faults('provider_unavailable', 7), 0, { cost_usd: 0 });
    course.end(faults('timeout'), 0, { cost_usd: null });
    expect(course.view).toMatchObject({ status: 'paused', counted_cost_usd: 0.8, spend: { calls: 15 } });
  });

  test("on cost counts a timeout by its agent's price while no call has a known cost", () => {
    const course = new Course({ agents: ['dear', 'ada'], max_cost_usd: 1, pairs: 20 });
    course.end(faults('timeout'), 0, { cost_usd: null });
    expect(course.view).toMatchObject({
      status: 'paused',
      reason: expect.stringContaining(
        'may have reached its max_cost_usd of 1: $0.00 is known to be spent, and an estimated $1.50 on 1 call',
      ),
    });
  });
});

describe('the estimated total', () => {
  test('is unknown at first, then follows its own calls, and is gone at the end', () => {
    const course = new Course({ pairs: 2 });
    expect(course.view.estimated_total_cost_usd).toBeNull();
    course.end(X_WINS);
    expect(course.view.estimated_total_cost_usd).toBeCloseTo(2.8, 9);
    course.end(X_WINS, 0, { cost_usd: 0.3 });
    expect(course.view.estimated_total_cost_usd).toBeCloseTo(5.6, 9);
    course.playOn();
    expect(course.view.estimated_total_cost_usd).toBeNull();
  });

  test('is not shrunk by forfeits, or by calls of unknown cost', () => {
    const course = new Course({ pairs: 2 });
    course.end([3, ...faults('agent_error')]);
    expect(course.view.estimated_total_cost_usd).toBeCloseTo(0.2 + 3 * 2, 9);
    course.end(X_WINS, 0, { cost_usd: null });
    expect(course.view.estimated_total_cost_usd).toBeCloseTo(0.2 + 3 * 0.7, 9);
  });

  test("does not take one pairing's short games for another's", () => {
    const course = new Course({ agents: ['ada', 'bob', 'cy'], pairs: 1 });
    for (let game = 0; game < 4; game++) course.end(X_WINS);
    expect(course.view.estimated_total_cost_usd).toBeCloseTo(4 * 0.7 + 2 * 2, 9);
  });

  test('grows when a running match outlasts those that have ended', () => {
    const course = new Course({ pairs: 2 });
    course.end(X_WINS);
    const setup = setupOf({ match_id: course.state.running[0]!.match_id });
    const running = playOut(DRAWN_GAME.slice(0, 20), { setup, attempt: { cost_usd: 0.1 } }).at(-1)!.data;
    const { estimated_total_cost_usd } = tournamentViewOf(course.state, [running], ROSTER, TIME);
    // Games of 7 and of at least 22 calls, and two more like them.
    expect(estimated_total_cost_usd).toBeCloseTo(2 * (0.7 + 2.2), 9);
  });

  test('counts the calls of a running match once', () => {
    const course = new Course({ pairs: 1 });
    const setup = setupOf({ match_id: course.state.running[0]!.match_id });
    const running = playOut([3, 3, 3], { setup, attempt: { cost_usd: 0.1 } }).at(-1)!.data;
    expect(tournamentViewOf(course.state, [running], ROSTER, TIME).estimated_total_cost_usd).toBeCloseTo(
      4,
      9,
    );
  });
});

test('a cancelled tournament schedules nothing more, and cannot be resumed', () => {
  const course = new Course({ pairs: 5 });
  course.send({ type: 'cancel' });
  course.end(REFUSAL);
  expect(course.state).toMatchObject({ status: 'cancelled', running: [], to_replay: [] });
  expect(course.send({ type: 'cancel' })).toEqual([]);
  expect(() => course.resume({})).toThrow('409 The tournament was cancelled');
});

test('whatever happens to its matches, each game counts once, within the limit, and a repeated report changes nothing', () => {
  const fate = fc.record({
    place: fc.nat(),
    answers: fc.constantFrom(X_WINS, X_WINS, X_WINS, faults('timeout'), OUTAGE, REFUSAL),
  });
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 5 }), fc.array(fate, { maxLength: 20 }), (concurrency, fates) => {
      const course = new Course({ agents: ['ada', 'bob', 'cy'], pairs: 2, concurrency });
      while (course.state.status === 'running') {
        const { place, answers } = fates.pop() ?? { place: 0, answers: X_WINS };
        const { running } = course.state;
        if (running.length === 0) course.proceed(3_600_000);
        else
          expect(course.send({ type: 'report', match: course.end(answers, place % running.length) })).toEqual(
            [],
          );
      }
      expect(course.view.played + course.view.given_up).toBe(12);
      expect(Math.max(...course.events.map(({ data }) => data.running.length))).toBeLessThanOrEqual(
        concurrency,
      );
      expect(course.events.map((event) => tournamentEventSchema.parse(event).data.index)).toEqual([
        ...course.events.keys(),
      ]);
    }),
    { ...SEEDED, numRuns: 60 },
  );
});

describe('a comparison', () => {
  const O_WINS = [6, ...X_WINS];
  const compare = (terms: Partial<TournamentRequest> = {}) =>
    new Course({ pairs: 1000, margin: 10, concurrency: 8, ...terms });
  const winFor = (course: Course, agent: string, place = 0) =>
    course.end(sidesOf(course.state, course.state.running[place]!)[0].id === agent ? X_WINS : O_WINS, place);

  test.each([
    ['ada', 'better', 100, 'ada is better than bob'],
    ['bob', 'worse', -100, 'ada is worse than bob'],
  ])(
    'that %s always wins ends as %s, with no game begun in vain',
    (winner, verdict, difference, headline) => {
      const course = compare({ concurrency: 64 });
      while (course.state.running.length > 0) winFor(course, winner);
      expect(course.begun).toHaveLength(26);
      expect(course.view).toMatchObject({
        status: 'finished',
        headline,
        comparison: {
          verdict,
          difference,
          pairs: 13,
          calls: 13 * 15,
          crashes: [0, 0],
          elo: { difference: null },
        },
      });
    },
  );

  test('takes a win with each side as a tie, and gives the difference in points and in Elo', () => {
    const course = compare({ pairs: 2 });
    for (const winner of ['ada', 'bob', 'ada', 'ada']) winFor(course, winner);
    expect(course.state.comparison_progress?.test.counts).toEqual([0, 0, 1, 0, 1]);
    expect(course.view).toMatchObject({
      status: 'finished',
      comparison: { verdict: 'undecided', difference: 50, elo: { difference: expect.closeTo(190.8, 1) } },
    });
  });

  test('takes pairs in the order of the openings, and does not run far ahead of a slow game', () => {
    const course = compare();
    while (course.state.running.length > 1) winFor(course, 'ada', 1);
    expect([course.begun.length, course.state.comparison?.pairs]).toEqual([16, 0]);
    winFor(course, 'ada');
    expect(course.state.comparison?.pairs).toBe(8);
  });

  test("counts each side's crashes, but not a provider's failure", () => {
    const course = compare({ concurrency: 1 });
    course.end([3, ...faults('agent_error')]);
    course.end(OUTAGE);
    course.end(faults('agent_error'));
    expect(course.state.comparison).toMatchObject({ crashes: [0, 2], calls: 10, pairs: 1, difference: 100 });
  });

  test('leaves out a pair of which one game was given up', () => {
    const course = compare({ pairs: 2, concurrency: 1 });
    while (course.state.given_up === 0) {
      const { running } = course.state;
      if (running.length === 0) course.proceed(3_600_000);
      else if (running[0]!.game === 0) course.end([3, 3, ...OUTAGE]);
      else winFor(course, 'bob');
    }
    course.proceed(3_600_000);
    while (course.state.running.length > 0) winFor(course, 'bob');
    expect(course.view).toMatchObject({
      status: 'finished',
      played: 3,
      comparison: { pairs: 1, difference: -100 },
    });
  });

  test('that is paused still finishes when its last games bring a verdict', () => {
    const course = compare();
    while (course.begun.length < 26) winFor(course, 'ada');
    course.send({ type: 'pause' });
    while (course.state.running.length > 0) winFor(course, 'ada');
    expect(course.view).toMatchObject({ status: 'finished', reason: null });
  });
});
