import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { DiscardPolicy } from 'nats';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { accept, agentToken, MATCH_LOG, type MatchEvent, MOVE_QUEUE, ROOM_LOG, request } from '#contracts';
import { connectBus } from '#harness/bus';
import { startNats, type TestNats } from '#harness/servers';
import { CONFIG_ID, jobOf, playOut, X_WINS } from '../../../contracts/testing/fixtures.ts';
import { childController } from '../async/async.ts';
import { type Bus, BusDownError } from './bus.ts';
import { DeadLetterQueue, MAX_TRIES } from './dead-letter-queue.ts';
import { readEvent } from './decode.ts';
import { issueJob, openJobQueue } from './jobs/job-queue.ts';
import { EventLog } from './logs/event-log.ts';
import { LogConsumer } from './logs/log-consumer.ts';
import { LogFollower } from './logs/log-follower.ts';
import type { TriageOptions } from './logs/triage.ts';
import { ask, respond } from './requests.ts';

let nats: TestNats;
let bus: Bus;
let log: EventLog<MatchEvent>;
let store: DeadLetterQueue;

beforeAll(async () => {
  nats = await startNats();
  bus = await connectBus(nats.serviceUrl);
  log = new EventLog(bus, MATCH_LOG);
  store = new DeadLetterQueue(bus);
});

afterEach(async () => {
  for (const { id } of await store.list()) await store.drop(id);
  await bus.link.manager.streams.purge('MATCHES');
});

afterAll(async () => {
  await bus?.close();
  await nats?.stop();
});

const write = async (id: string, bytes: string | Uint8Array, prefix = MATCH_LOG.prefix) =>
  (await bus.link.jetstream.publish(`${prefix}.${id}`, bytes)).seq;
const ofUnknownType = (event: MatchEvent) => JSON.stringify({ ...event, type: 'agora.match.paused' });
const kept = () => expect.poll(() => store.list());

/** Acknowledges a whole batch or none of it, as history does. */
function consume(check: (event: MatchEvent) => void, options: TriageOptions = {}, spec = MATCH_LOG) {
  const [running, handled] = [childController(), new Set<number>()];
  const consumer = new LogConsumer(bus, spec, 'history');
  const ran = consumer.run(
    running.signal,
    async (batch) => {
      for (const { event } of batch) check(event);
      for (const { seq, ack } of batch) {
        handled.add(seq);
        ack();
      }
    },
    undefined,
    { tryAgainAfterMs: 1, ...options },
  );
  const stop = () => {
    running.abort();
    return ran;
  };
  onTestFinished(stop);
  return { handled, stop, reaches: (seq: number) => expect.poll(() => consumer.acknowledgedSeq()).toBe(seq) };
}

test('an event with an added field is read, and whatever else does not fit its schema is not', () => {
  const ended = playOut(X_WINS).at(-1)!;
  const read = (json: unknown) => readEvent(MATCH_LOG, JSON.stringify(json));
  const withData = (data: object) => ({ ...ended, data: { ...ended.data, ...data } });
  expect(read(withData({ added: 1 }))).toEqual({ event: ended });
  for (const event of [
    JSON.parse(ofUnknownType(ended)),
    withData({ reason: 'resigned' }),
    { specversion: '1.0' },
    { ...ended, type: 'agora.x', data: {} },
    withData({ moves: 3 }),
  ])
    expect(read(event)).toEqual({ error: expect.any(String) });
  const whole = JSON.stringify(ended);
  const cut = fc.nat(whole.length - 1).map((length) => whole.slice(0, length));
  fc.assert(
    fc.property(fc.oneof(fc.json(), fc.string(), cut), (text) => {
      expect(readEvent(MATCH_LOG, text)).toEqual({ error: expect.any(String) });
    }),
    { seed: 7 },
  );
});

test('readers and writers pass over junk, wherever it lies', async () => {
  const junkRuns = fc.array(fc.nat(2), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(junkRuns, async (runs) => {
    const events = playOut(X_WINS).slice(0, runs.length);
    const id = randomUUID();
    let seq = 0;
    for (const [index, event] of events.entries()) {
      for (let junk = 0; junk < runs[index]!; junk++) await write(id, 'junk');
      expect(await log.last(id)).toEqual(index === 0 ? null : { event: events[index - 1], seq });
      const behind = seq;
      seq = (await log.append(id, event, behind))!;
      expect(await log.append(id, event, behind)).toBeNull();
    }
    const read = [];
    for await (const { event } of log.read(id)) read.push(event);
    expect(read).toEqual(events);
  });
  await fc.assert(property, { seed: 7, numRuns: 8 });
});

test('nothing is appended after junk whose match was purged', async () => {
  const [started, moved] = playOut([3]);
  const seq = (await log.append('a', started!, 0))!;
  const junkSeq = await write('a', 'junk');
  await bus.link.manager.streams.purge('MATCHES', { seq: junkSeq });
  expect(await log.append('a', moved!, seq)).toBeNull();
});

test('junk is kept byte for byte, up to the largest that NATS takes', async () => {
  const largest = Buffer.alloc(bus.link.nats.info!.max_payload - 100, Buffer.from([0xff, 0, 7]));
  const [first, last] = [await write('a', largest), await write('b', '')];
  await consume(() => {}).reaches(last);
  const bytes = await store.bytesOf(`MATCHES.history.${first}`);
  expect(bytes.ok && bytes.value.equals(largest)).toBe(true);
  expect(await store.list()).toContainEqual(
    expect.objectContaining({ subject: 'agora.v1.match.b', seq: last, reason: 'unreadable', size_bytes: 0 }),
  );
});

test('an event that always fails is set aside alone, and is tried again on request', async () => {
  const seqs = [];
  for (const event of playOut(X_WINS)) seqs.push(await log.publish(event.subject, event));
  let isMended = false;
  const { handled, reaches } = consume(({ data }) => {
    if (data.index === 3 && !isMended) throw new TypeError('a bug');
  });
  await reaches(seqs.at(-1)!);
  expect(seqs.filter((seq) => !handled.has(seq))).toEqual([seqs[3]]);
  const id = `MATCHES.history.${seqs[3]}`;
  expect(await store.list()).toMatchObject([{ id, reason: 'failed', error: 'a bug', retries: 0 }]);
  await store.retry(id);
  await kept().toMatchObject([{ id, status: 'waiting', retries: 1 }]);
  isMended = true;
  await store.retry(id);
  await kept().toEqual([]);
  expect(handled).toContain(seqs[3]);
});

test('an outage is never taken for poison, however often an event meets it', async () => {
  const [started] = playOut([]);
  const seq = await log.publish(started!.subject, started!);
  const errors = Array.from({ length: MAX_TRIES - 1 }, () => new TypeError('a slip'));
  errors.push(new BusDownError(), new RangeError('the database is away'));
  const { handled, reaches } = consume(
    () => {
      const error = errors.shift();
      if (error) throw error;
    },
    { isOutage: (error) => error instanceof RangeError },
  );
  await reaches(seq);
  expect([...handled, ...(await store.list())]).toEqual([seq]);
});

test('a dead letter that was stored as `later_release` is listed, and is tried at the next start', async () => {
  const seq = 7;
  const message = {
    subject: `${MATCH_LOG.prefix}.a`,
    seq,
    data: Buffer.from(ofUnknownType(playOut([])[0]!)),
  };
  await store.keep({
    stream: 'MATCHES',
    consumer: 'history',
    message,
    reason: 'later_release',
    error: 'unknown type',
  });
  expect(await store.list()).toMatchObject([{ reason: 'later_release' }]);
  const { handled } = consume(() => {}, {}, { ...MATCH_LOG, schema: z.any() as never });
  await kept().toEqual([]);
  expect([...handled]).toEqual([seq]);
});

test('a full store refuses, so that the message stays where it is', async () => {
  const poison = (seq: number) =>
    ({
      stream: 'S',
      consumer: 'c',
      message: { subject: 's', seq, data: Buffer.from('x') },
      reason: 'failed',
      error: '',
    }) as const;
  const small = new DeadLetterQueue(bus, 1);
  await small.keep(poison(1));
  await small.keep(poison(1));
  await expect(small.keep(poison(2))).rejects.toThrow('the limit');
  await small.drop('S.c.1');
  await small.keep(poison(2));
});

test('a follower goes on behind junk, and behind an event that it fails on', async () => {
  const running = childController();
  onTestFinished(() => running.abort());
  const rooms = new EventLog(bus, { ...ROOM_LOG, schema: z.number() });
  const heard: number[] = [];
  const follower = new LogFollower(bus, rooms, {
    load: async () => {},
    onEvent: (number) => heard.push(number.toFixed(number).length),
  });
  void follower.run(running.signal);
  await expect.poll(() => follower.isLoaded).toBe(true);
  for (const text of ['junk', '-1']) await write('hall', text, ROOM_LOG.prefix);
  await follower.reach(await rooms.publish('hall', 0));
  expect(heard).toEqual([1]);
  await expect
    .poll(async () => (await store.list()).map(({ reason }) => reason).sort())
    .toEqual(['failed', 'unreadable']);
  expect(await store.retry('ROOMS.listeners.1')).toMatchObject({ problem: { status: 409 } });
});

test('a job that is junk, or always fails, is set aside once and can be queued again', async () => {
  const agent = { id: 'bot', config_id: CONFIG_ID };
  const queue = await openJobQueue(bus, bus.link, MOVE_QUEUE, agent, bus.link.signal);
  await write(`${agentToken(agent)}.junk`, '{', MOVE_QUEUE.prefix);
  const job = jobOf({ agent, issuer_data: { receipt: '$JS.ACK.first' } });
  await issueJob(bus, MOVE_QUEUE, agent, job);
  expect(await queue.wait()).toBeNull();
  for (let tries = 0; tries < MAX_TRIES; tries++) await (await queue.wait())!.fail(new BusDownError(), 0);
  expect(await store.list()).toMatchObject([{ stream: 'MOVE_JOBS', reason: 'unreadable' }]);
  for (let tries = 0; tries < MAX_TRIES; tries++) await (await queue.wait())!.fail(new Error('a bug'), 0);
  const isEmpty = async () => (await bus.link.manager.streams.info('MOVE_JOBS')).state.messages === 0;
  await expect.poll(isEmpty).toBe(true);
  await issueJob(bus, MOVE_QUEUE, agent, { ...job, issuer_data: { receipt: '$JS.ACK.second' } });
  await (await queue.wait())!.fail(new Error('a bug'), 0);
  await expect.poll(isEmpty).toBe(true);

  const failed = (await store.list()).filter(({ reason }) => reason === 'failed');
  expect(failed).toHaveLength(1);
  await store.retry(failed[0]!.id);
  const taken = (await queue.wait())!;
  taken.finish();
  expect(taken.job).toEqual(job);
});

test('a full store reaches a caller as an outage, so that the caller does not blame its job', async () => {
  const running = childController();
  onTestFinished(() => running.abort());
  const { manager, jetstream } = bus.link;
  await manager.streams.add({ name: 'FULL', subjects: ['full'], max_msgs: 1, discard: DiscardPolicy.New });
  await jetstream.publish('full');
  const spec = request('game-engine', 'store', z.boolean(), z.null());
  void respond(bus, spec, running.signal, async (isBug) => {
    if (isBug) throw new Error('a bug');
    await jetstream.publish('full');
    return accept(null);
  });
  await expect.poll(() => ask(bus, spec, true)).toMatchObject({ problem: { status: 500 } });
  expect(await ask(bus, spec, false)).toMatchObject({ problem: { status: 503 } });
});
