import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import {
  ANSWER_MOVE,
  CANCEL_MATCH,
  MATCH_LOG,
  type MatchEvent,
  MOVE_QUEUE,
  type OwedMove,
  type Reading,
  ROSTER_BUCKET,
  UNUSED_CALL_LOG,
} from '#contracts';
import { setUpNats } from '#harness/bus';
import { ask, Bucket, EventLog, openJobQueue, type RunningService, startService } from '#kit';
import { attemptOf, CONFIG_ID, playOut, setupOf, X_WINS } from '../../contracts/testing/fixtures.ts';
import { gameEngine } from './app.ts';

const nats = setUpNats();
let log: EventLog<MatchEvent>;
let engines: RunningService[] = [];

beforeAll(async () => {
  log = new EventLog(nats.bus, MATCH_LOG);
  const env = { NATS_URL: nats.serviceUrl, AGORA_LOG_LEVEL: 'silent', AGORA_ABANDON_AFTER_MS: '1000' };
  engines = await Promise.all([startService(gameEngine, env), startService(gameEngine, env)]);
  await vi.waitUntil(
    async () => (await Promise.all(engines.map((engine) => engine.check()))).every((problem) => !problem),
    30_000,
  );
});

afterAll(async () => {
  await Promise.all(engines.map((engine) => engine.stop()));
});

/** Writes a match of one agent against itself straight to the log, and opens that agent's queue. */
async function begin(agent: string, answers: number[] = [], cut = Number.POSITIVE_INFINITY) {
  const setup = setupOf({ agent_a: agent, agent_b: agent });
  let seq = 0;
  for (const event of playOut(answers, { setup, time: new Date().toISOString() }).slice(0, cut)) {
    seq = (await log.append(setup.match_id, event, seq))!;
  }
  const queue = await openJobQueue(
    nats.bus,
    nats.bus.link,
    MOVE_QUEUE,
    { id: agent, config_id: CONFIG_ID },
    nats.bus.link.signal,
  );
  const nextJob = async () => {
    const taken = (await queue.wait())!;
    taken.finish();
    return taken.job.issuer_data as OwedMove;
  };
  const lastEvent = async () => (await log.last(setup.match_id))?.event;
  return { id: setup.match_id, nextJob, lastEvent };
}

async function serve(agent: string) {
  const roster = new Bucket(nats.bus, ROSTER_BUCKET);
  const retired = [{ id: agent, config_id: CONFIG_ID }];
  await roster.put(agent, {
    version: 1,
    runner_id: agent,
    changed_at: new Date().toISOString(),
    agents: [],
    retired,
    config_problem: null,
  });
  onTestFinished(() => roster.delete(agent));
}

test('of two answers to one job, one is played and the other is recorded once, however often they come', async () => {
  await serve('raced');
  const { nextJob, lastEvent } = await begin('raced');
  const job = await nextJob();
  const answers = [2, 4].map((column) => ({ job, attempt: attemptOf(), reading: { column } }));
  const send = () =>
    Promise.all(
      answers.map(async (answer) => ((await ask(nats.bus, ANSWER_MOVE, answer)) as { value: string }).value),
    );

  const verdicts = await send();
  expect(verdicts.toSorted()).toEqual(['appended', 'stale']);
  expect(await send()).toEqual(verdicts);
  expect((await lastEvent())?.data.moves).toEqual([answers[verdicts.indexOf('appended')]?.reading.column]);
  expect((await nats.bus.link.manager.streams.info(UNUSED_CALL_LOG.stream)).state.messages).toBe(1);
});

test("a provider's failure is retried after a backoff, with nothing held against the agent", async () => {
  await serve('throttled');
  const { nextJob, lastEvent } = await begin('throttled');
  const answer = async (reading: Reading) =>
    ask(nats.bus, ANSWER_MOVE, { job: await nextJob(), attempt: attemptOf(), reading });
  await answer({ fault: { kind: 'provider_unavailable', message: '429.', retry_after_ms: 1500 } });
  const rejected = await lastEvent();
  await answer({ column: 3 });
  const moved = await lastEvent();
  expect(moved?.data).toMatchObject({ moves: [3], rated: true, faults: [] });
  expect(Date.parse(moved!.time) - Date.parse(rejected!.time)).toBeGreaterThanOrEqual(1500);
});

test('a match whose engine died between the winning move and its end is ended', async () => {
  const { lastEvent } = await begin('decided', X_WINS, -1);
  await expect
    .poll(async () => (await lastEvent())?.data)
    .toMatchObject({ status: 'finished', winner_player: 'X' });
});

test('an unreadable event blocks nothing', async () => {
  await nats.bus.link.jetstream.publish(`${MATCH_LOG.prefix}.junk`, '{"not": "an event"');
  expect((await (await begin('unblocked')).nextJob()).state.agent_a).toBe('unblocked');
});

test('a job that goes missing is issued again, but a match that no runner serves is cancelled', async () => {
  await serve('patient');
  const [served, abandoned] = [await begin('patient'), await begin('gone')];
  const first = await served.nextJob();
  expect(await served.nextJob()).toMatchObject({ seq: first.seq, state: first.state });

  await expect
    .poll(async () => (await abandoned.lastEvent())?.data)
    .toMatchObject({
      status: 'cancelled',
      winner: null,
      detail: expect.stringContaining('No runner offers gone'),
    });
  expect(await ask(nats.bus, CANCEL_MATCH, { match_id: served.id })).toMatchObject({
    value: { data: { detail: 'Cancelled on request.' } },
  });
});
