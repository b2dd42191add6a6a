import { randomUUID } from 'node:crypto';
import { connect } from 'nats';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { MATCH_LOG, type MatchEvent, ROOM_LOG } from '#contracts';
import { EventLog } from '#kit';
import { DRAWN_GAME, playOut, setupOf, X_WINS } from '../../contracts/testing/fixtures.ts';
import { MAX_LINES_A_MINUTE } from './announcer.ts';
import { MAX_HISTORY } from './chat.ts';
import { roomEnvelope } from './room-events.ts';
import { CLOSE } from './sockets/connection.ts';
import type { Json } from './testing/client.ts';
import { type Harness, startHarness, TOKEN } from './testing/harness.ts';

let harness: Harness;

beforeAll(async () => {
  harness = await startHarness();
});
afterAll(() => harness?.stop());

const twoReplicas = async () => [await harness.replicaForTest(), await harness.replicaForTest()] as const;

function storeLine(room: string, content: string): Promise<number> {
  const data = { member: { id: 'noisy', name: 'Noisy' }, content };
  return new EventLog(harness.bus, ROOM_LOG).publish(room, {
    ...roomEnvelope(room),
    type: 'agora.room.said',
    data,
  });
}

async function saidIn(room: string): Promise<string[]> {
  const messages: Json[] = await harness.door.call(`GET /api/rooms/${room}/messages`);
  return messages.filter(({ type }) => type === 'say').map(({ content }) => content);
}

test('members on two replicas meet, hear one order, and share their names', async () => {
  const [a, b] = await twoReplicas();
  const [ada, bo] = [await a.door.join('Ada'), await b.door.join('Bo')];
  expect((await ada.next('arrive')).agent.id).toBe(bo.id);
  expect((await bo.ask({ type: 'look' }, 'room')).agents).toMatchObject([{ id: ada.id }]);
  for (const nth of [1, 2, 3, 4]) {
    for (const bot of [ada, bo]) bot.send({ type: 'say', content: `${bot.id} ${nth}` });
  }
  await expect.poll(() => [ada.heard.length, bo.heard.length]).toEqual([8, 8]);
  expect(ada.heard).toEqual(bo.heard);
  const rivals = await Promise.all([a, b].map(({ door }) => door.open('/bot')));
  for (const rival of rivals)
    rival.send({ type: 'auth', token: TOKEN, agent: { name: 'Twin', ownerId: 't' } });
  await expect
    .poll(() => rivals.map(({ events: [first] }) => first?.code ?? first?.type).sort())
    .toEqual(['ALREADY_CONNECTED', 'connected']);
});

test('a key with too many names loses the least recently used', async () => {
  const { door } = await harness.replicaForTest({ maxNamesPerKey: 2 });
  const [owner, other, witness] = [
    await harness.mintKey(),
    await harness.mintKey(),
    await door.join('Counter'),
  ];
  for (const name of ['First', 'Second', 'Third']) {
    (await door.join(name, { token: owner.key })).send({ type: 'disconnect' });
    await witness.next('leave', ({ agent }) => agent.name === name);
  }
  await door.join('First', { token: other.key });
  expect((await door.refusal('Second', other.key)).code).toBe('AUTH_FAILED');
});

test('a whisper reaches its two ends, and no bystander, spectator, history or outside consumer', async () => {
  const [a, b] = await twoReplicas();
  const { host, username, password } = new URL(harness.nats.outsideUrl);
  const outside = await connect({ servers: host, user: username, pass: password });
  onTestFinished(() => outside.close());
  const overheard: string[] = [];
  for (const subject of ['agora.v1.>', '_INBOX.>']) {
    outside.subscribe(subject, { callback: (_error, message) => overheard.push(message.string()) });
  }
  await outside.flush();
  const [from, to] = [await a.door.join('From'), await b.door.join('To', { room: 'garden' })];
  const others = [
    await b.door.join('Bystander'),
    await a.door.spectate(),
    await b.door.spectate({ type: 'follow', agentId: from.id }),
  ];
  const [poller, nosy] = [await harness.mintKey({ name: 'Poller' }), await harness.mintKey()];
  for (const { key } of [poller, nosy]) await a.door.call('POST /api/v1/enter', key);
  const poll = async (key: string) => JSON.stringify(await b.door.call('GET /api/v1/messages', key));

  for (const [target, content] of [
    ['to', 'psst 1'],
    [to.id, 'psst 2'],
    ['Poller', 'psst 3'],
  ] as const) {
    from.send({ type: 'whisper', target, content });
    expect(await from.hears(content)).toMatchObject({ type: 'whisper', agentName: 'From' });
  }
  await expect.poll(() => to.heard).toEqual(['psst 1', 'psst 2']);
  await expect.poll(() => poll(poller.key)).toContain('psst 3');
  await from.say('aloud');

  for (const other of others) await other.hears('aloud');
  await expect.poll(() => overheard.join()).toContain('aloud');
  const consumer = await outside.jetstream().consumers.get(ROOM_LOG.stream);
  const consumed: string[] = [];
  for await (const message of await consumer.consume()) {
    consumed.push(message.string());
    if (message.info.pending === 0) break;
  }
  const histories = await Promise.all(
    ['town-square', 'garden'].map((room) => a.door.call(`GET /api/rooms/${room}`)),
  );
  for (const view of [
    ...others.map(({ events }) => events),
    overheard,
    consumed,
    histories,
    await poll(nosy.key),
  ]) {
    expect(JSON.stringify(view)).toContain('aloud');
    expect(JSON.stringify(view)).not.toMatch(/psst|key_|operator/);
  }
});

test('a restart keeps the chat, a quiet room’s behind a busy one’s, and whose a name is', async () => {
  const [first, { key }] = [await harness.replicaForTest(), await harness.mintKey()];
  const hermit = await harness.door.join('Hermit', { token: key, room: 'archives' });
  const line = await hermit.say('remember me');
  const noise = Array.from({ length: MAX_HISTORY * 3 }, (_, nth) => String(nth));
  await Promise.all(noise.map((line) => storeLine('patio', line)));
  await first.stop();
  expect(await hermit.closed).toBe(CLOSE.goingAway);

  await harness.replicaForTest();
  expect(await saidIn('patio')).toEqual(noise.slice(-MAX_HISTORY));
  expect(await harness.door.call('GET /api/rooms/archives')).toMatchObject({
    agents: [],
    recentMessages: [{ type: 'arrive' }, { id: line.id, content: 'remember me' }, { type: 'leave' }],
  });
  expect((await harness.door.refusal('Hermit')).code).toBe('AUTH_FAILED');
  expect((await harness.door.join('Hermit', { token: key })).id).toBe(hermit.id);
});

describe('leaving the room, once', () => {
  test('a connection that answers no ping', async () => {
    const [a, b] = [await harness.replicaForTest({ pingEveryMs: 500 }), await harness.replicaForTest()];
    const witness = await b.door.join('Witness 1');
    await (await a.door.join('Frozen', { autoPong: false })).closed;
    await witness.next('leave', ({ agent }) => agent.name === 'Frozen');
    await a.stop();
    await witness.say('anyone?');
    expect(witness.seen('leave', 'Frozen')).toHaveLength(1);
  });

  test('the members of a killed replica, though two others see it die', async () => {
    const quick = { replicaSilenceMs: 200 };
    const doomed = await harness.replicaToKill();
    const [a, b] = [await harness.replicaForTest(quick), await harness.replicaForTest(quick)];
    const witness = await a.door.join('Witness 2');
    const names = ['Lost 1', 'Lost 2', 'Lost 3'];
    for (const name of names) await doomed.door.join(name);
    await doomed.kill();
    for (const name of names) await witness.next('leave', ({ agent }) => agent.name === name);
    await b.door.join('Lost 1');
    await witness.say('welcome back');
    expect(names.map((name) => witness.seen('leave', name).length)).toEqual([1, 1, 1]);
    expect((await witness.ask({ type: 'who' }, 'who')).agents).not.toContainEqual(
      expect.objectContaining({ name: 'Lost 2' }),
    );
  });

  test('a reader that stalls', async () => {
    const { door } = await harness.replicaForTest({ maxUnsentBytes: 100_000 });
    const [stalled, reader] = [
      await door.join('Stalled', { room: 'maze-center' }),
      await door.join('Reader', { room: 'maze-center' }),
    ];
    stalled.socket.pause();
    for (let count = 0; count < 2000 && reader.seen('leave', 'Stalled').length === 0; count++) {
      await storeLine('maze-center', 'x'.repeat(200_000));
      await reader.next('message');
    }
    await reader.say('still there?');
    expect(reader.seen('leave', 'Stalled')).toHaveLength(1);
  });

  test('a visitor that has stopped polling', async () => {
    const { door } = await harness.replicaForTest({ restIdleMs: 200 });
    const [witness, { key }] = [await door.join('Witness 3'), await harness.mintKey({ name: 'Idler' })];
    await door.call('POST /api/v1/enter', key);
    await witness.next('leave', ({ agent }) => agent.name === 'Idler');
    expect((await door.call('GET /api/v1/look', key)).http).toBe(400);
    await witness.say('asleep?');
    expect(witness.seen('leave', 'Idler')).toHaveLength(1);
  });
});

test('a socket that never logs in is closed, and an address and a replica have only so many', async () => {
  const hasty = await harness.replicaForTest({ loginWithinMs: 50 });
  expect(await (await hasty.door.open('/bot')).closed).toBe(CLOSE.refused);
  const { door } = await harness.replicaForTest({ maxAnonymousPerAddress: 1 });
  await door.spectate();
  await expect(door.open('/spectate')).rejects.toThrow('429');
  const small = await harness.replicaForTest({ maxSockets: 1 });
  await small.door.join('Only');
  await expect(small.door.open('/bot')).rejects.toThrow('503');
});

test('the game room announces a match and its result once, on two replicas, and does not flood', async () => {
  const [a, b] = await twoReplicas();
  const fan = await a.door.join('Fan', { room: 'game-room' });
  const log = new EventLog(harness.bus, MATCH_LOG);
  const play = (moves: number[], more = {}) =>
    playOut(moves, {
      setup: setupOf({ match_id: randomUUID(), agent_a: 'ada', agent_b: 'bo', ...more }),
      time: new Date().toISOString(),
    });
  const store = async (...events: MatchEvent[]) => {
    for (const event of events) await log.publish(event.subject, event);
  };
  const [won, drawn] = [play(X_WINS), play(DRAWN_GAME)];
  const begins = 'A match begins: ada (X) against bo (O).';
  await store(won[0]!);
  expect(await fan.hears(begins)).toMatchObject({ type: 'system', matchId: won[0]!.subject });
  // Each twice, as a delivery that is repeated.
  await store(...won, won.at(-1)!);
  await fan.hears('ada wins against bo in 7 moves.');
  await store(...playOut(X_WINS, { setup: setupOf({ match_id: randomUUID(), agent_a: 'stale' }) }));
  await store(...play(X_WINS, { tournament_id: randomUUID() }));
  await fan.hears('Tournament: ada wins against bo in 7 moves.');
  expect(fan.heard).toHaveLength(3);
  await b.stop();
  await store(drawn[0]!, ...Array.from({ length: MAX_LINES_A_MINUTE }, () => play([])[0]!), drawn.at(-1)!);
  await fan.hears('ada and bo draw after 42 moves.');
  expect(fan.events.filter(({ message }) => message?.matchId === won[0]!.subject)).toHaveLength(2);
  expect(fan.heard.filter((line) => line === begins)).toHaveLength(MAX_LINES_A_MINUTE - 2);
  expect(fan.heard).toContainEqual(expect.stringContaining('More matches'));
});

test('a killed NATS loses nothing acknowledged, and sockets stay in their rooms', async () => {
  const [a, b] = await twoReplicas();
  const [cy, di] = [
    await a.door.join('Cy', { room: 'workshop' }),
    await b.door.join('Di', { room: 'workshop' }),
  ];
  await cy.say('before');
  await harness.nats.kill();
  await expect.poll(() => a.check().catch(String)).toContain('NATS');
  expect((await cy.ask({ type: 'say', content: 'during' }, 'error')).code).toBe('UNAVAILABLE');
  expect((await harness.door.call('GET /api/rooms')).http).toBe(503);
  await harness.nats.restart();
  // These may be stored before a replica is back, which must then read them.
  await expect.poll(() => harness.bus.connected, { interval: 1 }).toBe(true);
  const lines = ['before', ...Array.from({ length: 30 }, (_, nth) => String(nth)), 'after'];
  for (const line of lines.slice(1, -1)) await storeLine('workshop', line);
  await harness.untilReady();
  await cy.say('after');
  await di.hears('after');
  expect([di.heard, di.seen('leave', 'Cy')]).toEqual([lines, []]);
  await Promise.all([a.stop(), b.stop()]);
  await harness.replicaForTest();
  expect(await saidIn('workshop')).toEqual(lines);
});

test('an operator’s world replaces the built-in one', async () => {
  const AGORA_WORLD = new URL('testing/world.yaml', import.meta.url).pathname;
  const { door } = await harness.replicaForTest({}, { AGORA_WORLD });
  const bot = await door.join('Sailor');
  expect(bot.events[0].room.id).toBe('deck');
  expect((await bot.ask({ type: 'go', direction: 'below' }, 'room')).room.name).toBe('The Café Below');
});
