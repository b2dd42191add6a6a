import { expect, test } from 'vitest';
import { SQUAD_LOG } from '#contracts';
import { EventLog } from '#kit';
import { startCoordinator, startMission, useServers } from './testing/harness.ts';

const { bus, db } = useServers();

async function relayed(missionId: string): Promise<number[]> {
  const numbers = [];
  for await (const { event } of new EventLog(bus(), SQUAD_LOG).read(missionId)) numbers.push(event.data.seq);
  return numbers;
}

function upTo(last: number): number[] {
  return Array.from({ length: last }, (_, index) => index + 1);
}

test('two replicas relay every event once, in order', async () => {
  await Promise.all([startCoordinator(), startCoordinator()]);
  const { missionId, delegate, read } = await startMission();
  await Promise.all(['a', 'b', 'c', 'd'].map((title) => delegate('general', title)));
  const { lastSeq } = await read();
  expect(lastSeq).toBeGreaterThan(20);
  await expect.poll(() => relayed(missionId)).toEqual(upTo(lastSeq));
});

test.each(['kept', 'lost'])(
  'what was committed and never relayed follows later, with the token %s',
  async (token) => {
    const first = await startCoordinator();
    const { missionId, read } = await startMission();
    const { lastSeq } = await read();
    await expect.poll(() => relayed(missionId)).toEqual(upTo(lastSeq));
    await expect.poll(() => db().meta.findOne({ _id: 'relay' })).not.toBeNull();
    await first.stop();

    // The state that a replica leaves if it dies right after its commit.
    const last = await db().events.findOne({ missionId, ordinal: lastSeq }, { projection: { _id: 0 } });
    if (!last) throw new Error('The outbox lacks the last event.');
    last.event.data.seq = ++last.ordinal;
    await db().events.insertOne(last);
    await db().missions.updateOne({ missionId }, { $inc: { lastSeq: 1 } });
    if (token === 'lost') await db().meta.deleteOne({ _id: 'relay' });

    await startCoordinator();
    await expect.poll(() => relayed(missionId)).toEqual(upTo(lastSeq + 1));
  },
);
