import { expect, onTestFinished, test } from 'vitest';
import { DELETE_MISSION, SQUAD_LOG, STORE_LOSSES_BUCKET } from '#contracts';
import { connectBus } from '#harness/bus';
import { createMongoDatabase, startNats } from '#harness/servers';
import { Bucket, type Bus, EventLog } from '#kit';
import { must, startCoordinator, startMission, useServers } from './testing/harness.ts';

const { bus, db } = useServers();

const lossesIn = (nats: Bus) => new Bucket(nats, STORE_LOSSES_BUCKET).values();

/** A mission whose events are all in the log, and no coordinator running. */
async function relayedMission(): Promise<{ missionId: string; lastSeq: number }> {
  const coordinator = await startCoordinator();
  const { missionId, read } = await startMission();
  const { lastSeq } = await read();
  await expect.poll(() => lastRelayed(bus(), missionId)).toBe(lastSeq);
  await expect.poll(() => db().meta.findOne({ _id: 'relay' })).not.toBeNull();
  await coordinator.stop();
  return { missionId, lastSeq };
}

async function lastRelayed(nats: Bus, missionId: string): Promise<number | undefined> {
  return (await new EventLog(nats, SQUAD_LOG).last(missionId))?.event.data.seq;
}

test('a deleted mission whose events are still in the log, as after a restore, is no loss', async () => {
  const { missionId } = await relayedMission();
  const log = new EventLog(bus(), SQUAD_LOG);
  const last = await log.last(missionId);
  const coordinator = await startCoordinator();
  await must(DELETE_MISSION, { missionId });
  await coordinator.stop();
  if (last) await log.publish(missionId, last.event);
  await startCoordinator();
  expect(await lossesIn(bus())).toEqual([]);
});

test('an older MongoDB is reported once, also when the events that it lacks have expired', async () => {
  onTestFinished(() => new Bucket(bus(), STORE_LOSSES_BUCKET).purge('squad-coordinator.mongodb'));
  await relayedMission();
  const collections = Object.values(db());
  const copy = await Promise.all(collections.map((collection) => collection.find().toArray()));
  await relayedMission();
  await bus().link.manager.streams.purge(SQUAD_LOG.stream);
  for (const [place, collection] of collections.entries()) {
    await collection.deleteMany({});
    if (copy[place].length > 0) await collection.insertMany(copy[place]);
  }
  await (await startCoordinator()).stop();
  const losses = await lossesIn(bus());
  expect(losses).toMatchObject([
    { store: 'mongodb', message: expect.stringMatching(/after 2\S+Z.*until 2/) },
  ]);
  await startCoordinator();
  expect(await lossesIn(bus())).toEqual(losses);
});

test('an empty MongoDB is reported once, also when the log has no event left', async () => {
  await relayedMission();
  await bus().link.manager.streams.purge(SQUAD_LOG.stream);
  await (await startCoordinator()).stop();
  expect(await lossesIn(bus())).toEqual([]);

  await bus().link.manager.streams.purge(SQUAD_LOG.stream);
  const MONGODB_URL = await createMongoDatabase();
  await (await startCoordinator({ MONGODB_URL })).stop();
  const losses = await lossesIn(bus());
  expect(losses).toMatchObject([{ store: 'mongodb', is_recovered: true }]);
  await startCoordinator({ MONGODB_URL });
  expect(await lossesIn(bus())).toEqual(losses);
});

test('an empty NATS is reported, and gets the events again', async () => {
  const { missionId, lastSeq } = await relayedMission();
  const { NATS_URL, nats: other } = await otherNats();
  await startCoordinator({ NATS_URL });
  expect(await lossesIn(other)).toMatchObject([{ store: 'nats', is_recovered: true }]);
  await expect.poll(() => lastRelayed(other, missionId)).toBe(lastSeq);
});

async function otherNats(): Promise<{ NATS_URL: string; nats: Bus }> {
  const server = await startNats();
  const nats = await connectBus(server.serviceUrl);
  onTestFinished(() => nats.close().then(server.stop));
  return { NATS_URL: server.serviceUrl, nats };
}

test('an empty NATS is reported once, also when no mission has ever run', async () => {
  const [MONGODB_URL, lost, empty] = await Promise.all([createMongoDatabase(), otherNats(), otherNats()]);
  const runOn = async ({ NATS_URL, nats }: typeof lost) => {
    await (await startCoordinator({ NATS_URL, MONGODB_URL })).stop();
    return lossesIn(nats);
  };
  expect(await runOn(lost)).toEqual([]);
  const losses = await runOn(empty);
  expect(losses).toMatchObject([{ store: 'nats', message: expect.stringContaining('keys') }]);
  expect(await runOn(empty)).toEqual(losses);
});
