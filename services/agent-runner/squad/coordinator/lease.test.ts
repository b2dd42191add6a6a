import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { accept, overLimit, type Result, refuse, SAVE_PROGRESS } from '#contracts';
import { setUpNats } from '#harness/bus';
import { ask, respond } from '#kit';
import { MAX_FAILURES } from '../../../../infra/kit/async/retry.ts';
import { HeldLease, LeaseEndedError } from './lease.ts';

const [AWAY, FAILED] = [refuse(503, 'Away.'), refuse(500, 'Failed.')];
const nats = setUpNats();

/** A lease whose requests get these replies in order, and then succeed. */
async function leaseThatHears(...replies: Result<null>[]) {
  const { bus } = nats;
  const running = new AbortController();
  const lease = { missionId: randomUUID(), agentId: randomUUID(), epoch: 1 };
  let script: Result<null>[] = [];
  const marks: unknown[] = [];
  const answering = respond(bus, SAVE_PROGRESS, running.signal, async ({ isRepeat }) => {
    marks.push(isRepeat);
    return script.shift() ?? accept(null);
  });
  onTestFinished(() => {
    running.abort();
    return answering;
  });
  await vi.waitUntil(async () => (await ask(bus, SAVE_PROGRESS, { lease })).ok, { timeout: 30_000 });
  script = replies;
  marks.length = 0;
  return { held: new HeldLease(bus, { lease, leaseMs: 600_000 }, running.signal), unheard: replies, marks };
}

test('a request outlasts an outage, and a failure that passes, and says when it is a repeat', async () => {
  const { held, marks } = await leaseThatHears(FAILED, AWAY, FAILED);
  expect(await held.demand(SAVE_PROGRESS, {})).toBeNull();
  expect(marks).toEqual([undefined, true, true, true]);
});

test('a failure that stays is given up, and an outage does not count towards that', async () => {
  const failures = Array.from({ length: MAX_FAILURES + 1 }, () => FAILED);
  const { held, unheard } = await leaseThatHears(AWAY, ...failures);
  await expect(held.deliver(SAVE_PROGRESS, {})).rejects.toThrow('was lost: Failed.');
  expect(unheard).toHaveLength(1);
});

test('a refusal is not repeated, and one of the lease ends it', async () => {
  const { held } = await leaseThatHears(
    refuse(400, 'Bad.'),
    overLimit('store', 'Full.'),
    refuse(409, 'Ended.'),
  );
  expect(await held.request(SAVE_PROGRESS, {})).toMatchObject({ problem: { status: 400 } });
  expect(await held.request(SAVE_PROGRESS, {})).toMatchObject({ problem: { status: 503, limit: 'store' } });
  await expect(held.request(SAVE_PROGRESS, {})).rejects.toThrow(LeaseEndedError);
  expect(held.signal.aborted).toBe(true);
});
