import { join } from 'node:path';
import { execaNode } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ROOM_LOG } from '#contracts';
import { EventLog, packageRoot } from '#kit';
import { roomEnvelope } from './room-events.ts';
import { Rooms } from './testing/rooms.ts';

let rooms: Rooms;

beforeAll(async () => {
  rooms = await Rooms.start();
});
afterAll(() => rooms?.stop());

async function replica() {
  const started = await rooms.addReplica({ sweepEveryMs: 100, replicaSilenceMs: 1000 });
  onTestFinished(started.stop);
  return started;
}

function store(roomId: string, content: string) {
  const event = {
    ...roomEnvelope(roomId),
    type: 'agora.room.said',
    data: { member: { id: 'a', name: 'A' }, content },
  } as const;
  return new EventLog(rooms.bus, ROOM_LOG).publish(roomId, event);
}

test('history and names survive a restart, also for a quiet room beside a busy one', async () => {
  const first = await replica();
  const key = await rooms.key();
  const bot = await rooms.join('Quiet', { ...key, room: 'archives' });
  await bot.ask({ type: 'say', content: 'still here' }, 'message');
  await first.stop();
  expect(await bot.closed).toBe(1001);
  const lines = Array.from({ length: 350 }, (_, index) => `line ${index}`);
  await Promise.all(lines.map((line) => store('cafe', line)));
  await replica();
  expect(await rooms.call('GET /api/rooms/archives/messages')).toMatchObject([
    { type: 'arrive' },
    { content: 'still here' },
    { type: 'leave' },
  ]);
  expect(await rooms.call('GET /api/rooms/cafe/messages')).toMatchObject(
    lines.slice(-100).map((content) => ({ content })),
  );
  expect((await rooms.logIn('Quiet')).answer.code).toBe('AUTH_FAILED');
  expect((await rooms.join('Quiet', key)).id).toBe(bot.id);
});

test('the members of a killed replica leave once, and can come back at once', async () => {
  const doomed = execaNode(join(packageRoot, 'dist/services/playground/main.js'), {
    env: rooms.env,
    extendEnv: false,
    nodeOptions: [],
    reject: false,
  });
  onTestFinished(() => void doomed.kill('SIGKILL'));
  const at = await rooms.newAddress();
  const [survivor] = [await replica(), await replica()];
  const witness = await rooms.join('Witness', { ...survivor, room: 'patio' });
  for (const name of ['Back', 'Gone']) await rooms.join(name, { at, room: 'patio' });
  doomed.kill('SIGKILL');
  await doomed;
  await rooms.join('Back', survivor);
  await witness.next('leave');
  await witness.next('leave');
  expect((await witness.ask({ type: 'who' }, 'who')).agents).toMatchObject([{ name: 'Witness' }]);
  await witness.ask({ type: 'say', content: 'well' }, 'message');
  expect(
    witness.events
      .filter(({ type }) => type === 'leave')
      .map(({ agent }) => agent.name)
      .sort(),
  ).toEqual(['Back', 'Gone']);
});

test('a reader that stalls is cut off, and the room goes on', async () => {
  const { at, stop } = await rooms.addReplica({ maxUnsentBytes: 100_000 });
  onTestFinished(stop);
  const stalled = await rooms.join('Stalled', { at, room: 'maze-center' });
  const reader = await rooms.join('Reader', { at, room: 'maze-center' });
  stalled.socket.pause();
  for (let count = 0; count < 2000 && !reader.events.some(({ type }) => type === 'leave'); count++) {
    await store('maze-center', 'x'.repeat(50_000));
    await reader.next('message');
  }
  expect((await reader.next('leave')).agent.name).toBe('Stalled');
});

test('without NATS a say is refused, and afterwards nothing is missed and nobody has left', async () => {
  const [one, two] = [await replica(), await replica()];
  const ada = await rooms.join('Ada', { ...one, room: 'garden' });
  const bob = await rooms.join('Bob', { ...two, room: 'garden' });
  await rooms.nats.kill();
  expect(await ada.ask({ type: 'say', content: 'lost' }, 'message')).toMatchObject({ code: 'UNAVAILABLE' });
  await rooms.nats.restart();
  await expect.poll(() => rooms.bus.connected, { interval: 1 }).toBe(true);
  const lines = Array.from({ length: 50 }, (_, index) => `line ${index}`);
  for (const line of lines) await store('garden', line);
  await rooms.ready();
  ada.send({ type: 'say', content: 'back' });
  await expect
    .poll(() => [ada.heard(), bob.heard()])
    .toEqual([
      [...lines, 'back'],
      [...lines, 'back'],
    ]);
  expect((await bob.ask({ type: 'who' }, 'who')).agents).toHaveLength(2);
});
