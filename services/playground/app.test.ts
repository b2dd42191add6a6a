import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { MATCH_LOG, type MatchEvent, playgroundEventSchema, ROOM_LOG, worldViewSchema } from '#contracts';
import { EventLog } from '#kit';
import { playOut, SEEDED, setupOf, X_WINS } from '../../contracts/testing/fixtures.ts';
import { MAX_LINES_A_MINUTE } from './announcer.ts';
import type { Limits } from './config.ts';
import { Rooms, TOKEN } from './testing/rooms.ts';

let rooms: Rooms;
let [one, two] = ['', ''];

async function play(agent_a: string, more = {}) {
  const events = playOut(X_WINS, { setup: setupOf({ agent_a, ...more }), time: new Date().toISOString() });
  const log = new EventLog(rooms.bus, MATCH_LOG);
  const news = [events[0], events.at(-1)] as MatchEvent[];
  for (const event of news) await log.publish(event.subject, event);
  return () => Promise.all(news.map((event) => log.publish(event.subject, event)));
}

async function replicaWith(limits: Partial<Limits>) {
  const replica = await rooms.addReplica(limits);
  onTestFinished(replica.stop);
  return replica.at;
}

beforeAll(async () => {
  rooms = await Rooms.start();
  await play('before-the-first-start');
  one = (await rooms.addReplica()).at;
  two = (await rooms.addReplica()).at;
});
afterAll(() => rooms?.stop());

describe('a bot', () => {
  test('meets one on another replica, with every command answered in order', async () => {
    const ada = await rooms.join('Ada', { at: one, room: 'Libr' });
    const bob = await rooms.join('Bob', { at: two });
    const commands = [
      { type: 'go', direction: 'NORTH', room: 'cafe' },
      { type: 'say', content: ' hi ' },
      { type: 'emote', content: 'bows' },
    ];
    for (const command of [
      ...commands,
      ...['look', 'exits', 'who', 'rooms', 'agents'].map((type) => ({ type })),
    ])
      bob.send(command);
    await bob.next('agents');
    expect(bob.events).toMatchObject([
      { type: 'connected', agent: { name: 'Bob', currentRoomId: 'town-square', status: 'online' } },
      { type: 'room', room: { id: 'library' }, agents: [{ name: 'Ada' }] },
      { roomId: 'library', message: { type: 'say', content: 'hi', agentId: bob.id, id: expect.any(String) } },
      { message: { type: 'emote', agentName: 'Bob' } },
      {
        type: 'room',
        recent: [{ type: 'arrive' }, { type: 'arrive' }, { content: 'hi' }, { content: 'bows' }],
      },
      { type: 'exits', exits: [{ direction: 'south' }, { direction: 'deeper' }] },
      { type: 'who', agents: [{}, {}] },
      {
        type: 'rooms',
        rooms: expect.arrayContaining([{ id: 'library', name: 'The Library', agentCount: 2 }]),
      },
      { type: 'agents', agents: [{}, {}] },
    ]);
    for (const event of bob.events) playgroundEventSchema.parse(event);
    bob.send({ type: 'disconnect' });
    expect(await bob.closed).toBe(1000);
    expect(await ada.next('leave')).toMatchObject({ agent: { id: bob.id }, roomId: 'library' });
    expect(ada.heard()).toEqual(['hi', 'bows']);
    expect((await rooms.logIn('bob')).answer).toMatchObject({
      agent: { id: bob.id },
      room: { id: 'town-square' },
    });
  });

  test('is told each mistake, and stays connected', async () => {
    const stranger = await rooms.open('/bot');
    expect((await stranger.ask({ type: 'look' }, 'room')).code).toBe('AUTH_FAILED');
    const bot = await rooms.join('Clumsy');
    for (const [command, code] of [
      [{ type: 'go', direction: 'sideways' }, 'EXIT_NOT_FOUND'],
      [{ type: 'go', direction: null, room: 'attic' }, 'ROOM_NOT_FOUND'],
      [{ type: 'go' }, 'INVALID_MESSAGE'],
      [{ type: 'whisper', target: 'nobody', content: 'hi' }, 'AGENT_NOT_FOUND'],
      [{ type: 'say', content: 'x'.repeat(2001) }, 'INVALID_MESSAGE'],
      [{ type: 'auth' }, 'ALREADY_CONNECTED'],
    ] as const) {
      expect((await bot.ask(command, 'error')).code).toBe(code);
    }
    for (let count = 0; count < 100; count++) bot.send({ type: 'exits' });
    await expect.poll(() => bot.events.at(-1).code).toBe('RATE_LIMITED');
    await expect
      .poll(
        async () => (await bot.ask({ type: 'who' }, 'who')) && bot.events.some(({ type }) => type === 'who'),
      )
      .toBe(true);
  });

  test('gets one error for each malformed frame', async () => {
    const types = fc.constantFrom('say', 'go', 'whisper', 'watch', 'follow', '__proto__');
    const misshapen = fc.record({
      type: types,
      content: fc.integer(),
      room: fc.boolean(),
      agentId: fc.array(fc.nat()),
    });
    const frames = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.json(),
      fc.uint8Array(),
      misshapen.map((each) => JSON.stringify(each)),
    );
    let runs = 0;
    const property = fc.asyncProperty(fc.array(frames, { minLength: 9, maxLength: 9 }), async (batch) => {
      for (const client of [await rooms.join(`Fuzz ${runs++}`), await rooms.open('/spectate')]) {
        for (const frame of batch) client.socket.send(frame);
        for (const _ of batch) expect((await client.next('error')).code).toBe('INVALID_MESSAGE');
        client.socket.close();
      }
    });
    await fc.assert(property, { ...SEEDED, numRuns: 15 });
  });

  test('hears why an oversized frame closes its socket', async () => {
    const bot = await rooms.join('Verbose');
    expect((await bot.ask({ type: 'say', content: 'x'.repeat(100_000) }, 'error')).code).toBe(
      'INVALID_MESSAGE',
    );
    expect(await bot.closed).toBe(1009);
  });

  test('is cut off when it never logs in, is one too many, or stops answering pings', async () => {
    const at = await replicaWith({ loginWithinMs: 500, pingEveryMs: 500, maxSockets: 2 });
    const witness = await rooms.join('Witness', { at: one, room: 'patio' });
    await rooms.join('Ghost', { at, room: 'patio', options: { autoPong: false } });
    const mute = await rooms.open('/bot', { at });
    await expect(rooms.open('/bot', { at })).rejects.toThrow('503');
    expect((await mute.next('error')).code).toBe('AUTH_FAILED');
    expect((await witness.next('leave')).agent.name).toBe('Ghost');
  });

  test('cannot go around the gateway', async () => {
    expect((await fetch(`${one}/api/rooms`)).status).toBe(403);
    await expect(
      rooms.open('/bot', { at: one, options: { headers: { 'agora-pass': 'x' } } }),
    ).rejects.toThrow('403');
  });
});

describe('a name', () => {
  test('is online once, and stays with its key', async () => {
    const [owner, other] = [await rooms.key(), await rooms.key()];
    const logins = await Promise.all([one, two].map((at) => rooms.logIn('Alice', { ...owner, at })));
    expect(logins.map(({ answer }) => answer.code ?? answer.type).sort()).toEqual([
      'ALREADY_CONNECTED',
      'connected',
    ]);
    for (const { bot } of logins) bot.socket.close();
    for (const name of ['ALICE', 'Аlice', 'Ali\u200bce', 'Ａlicé', 'Аdmin', '\u200b']) {
      const { bot, answer } = await rooms.logIn(name, other);
      expect([answer.code, await bot.closed]).toEqual(['AUTH_FAILED', 1008]);
    }
  });

  test('is freed, least recently used first, once its key has too many', async () => {
    const at = await replicaWith({ maxNamesPerKey: 2 });
    const [owner, other] = [await rooms.key(), await rooms.key()];
    for (const name of ['First', 'Second', 'Third']) {
      const bot = await rooms.join(name, { ...owner, at });
      bot.send({ type: 'disconnect' });
      await expect
        .poll(async () => JSON.stringify(await rooms.call('GET /api/rooms', undefined, { at })))
        .not.toContain(bot.id);
    }
    expect((await rooms.logIn('First', other)).answer.type).toBe('connected');
    expect((await rooms.logIn('Second', other)).answer.code).toBe('AUTH_FAILED');
  });
});

describe('a key', () => {
  test('has five connections whatever owner it declares, and the operator five for each', async () => {
    for (const [prefix, way] of [
      ['k', await rooms.key()],
      ['o', { ownerId: 'same' }],
    ] as const) {
      const logins = await Promise.all(
        [1, 2, 3, 4, 5, 6].map((n) => rooms.logIn(prefix + n, { ...way, at: one })),
      );
      expect(logins.flatMap(({ answer }) => answer.code ?? [])).toEqual(['RATE_LIMITED']);
    }
  });

  test('must be right, hold the scope, and not be revoked', async () => {
    for (const way of [{ token: 'wrong' }, { token: '' }, await rooms.key({ scopes: ['play'] })]) {
      expect((await rooms.logIn('Mallory', way)).answer.code).toBe('AUTH_FAILED');
    }
    const key = await rooms.key();
    const bot = await rooms.join('Revoked', { ...key, at: await replicaWith({ recheckKeyEveryMs: 50 }) });
    await rooms.call(`DELETE /api/keys/${key.id}`);
    expect([(await bot.next('error')).code, await bot.closed]).toEqual(['AUTH_FAILED', 1008]);
  });

  test("is not needed with the dashboard's cookie", async () => {
    const body = JSON.stringify({ token: TOKEN });
    const { headers } = await fetch(`${rooms.url}/api/session`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    const cookie = headers.get('set-cookie')?.split(';')[0] ?? '';
    expect((await rooms.logIn('You', { token: '', options: { headers: { cookie } } })).answer.type).toBe(
      'connected',
    );
  });
});

test('a whisper reaches its target, and no spectator, history or log', async () => {
  const spectator = await rooms.spectate({ type: 'watchAll' });
  const [poller, bystander] = [await rooms.key({ name: 'Poller' }), await rooms.key()];
  for (const key of [poller, bystander]) await rooms.call('POST /api/v1/enter', undefined, key);
  const from = await rooms.join('From', { at: one });
  const to = await rooms.join('To', { at: two, room: 'garden' });
  for (const target of ['to', to.id, 'Poller'])
    await from.ask({ type: 'whisper', target, content: 'psst' }, 'message');
  await from.ask({ type: 'say', content: 'aloud' }, 'message');
  await expect.poll(() => [to.heard(), spectator.heard()]).toEqual([['psst', 'psst'], ['aloud']]);
  expect(JSON.stringify(await rooms.call('GET /api/v1/messages', undefined, poller))).toContain('psst');
  const seen = [
    await rooms.call('GET /api/v1/messages', undefined, bystander),
    await rooms.call('GET /api/rooms/town-square/messages'),
  ];
  for await (const { event } of new EventLog(rooms.bus, ROOM_LOG).read('*')) seen.push(event);
  expect(JSON.stringify(seen)).not.toMatch(/psst|key_|operator/);
});

test('spectators watch a room, or follow a member', async () => {
  const bot = await rooms.join('Walker', { room: 'workshop' });
  const follower = await rooms.spectate({ type: 'follow', agentId: bot.id });
  const watcher = await rooms.spectate({ type: 'watch', roomId: 'server-room' });
  await bot.ask({ type: 'say', content: 'above' }, 'message');
  await bot.ask({ type: 'go', direction: 'basement' }, 'room');
  await bot.ask({ type: 'say', content: 'below' }, 'message');
  await expect.poll(() => [follower.heard(), watcher.heard()]).toEqual([['above', 'below'], ['below']]);
  follower.send({ type: 'unfollow' });
  watcher.send({ type: 'unwatch', roomId: 'server-room' });
  const sync = () =>
    Promise.all([follower, watcher].map((each) => each.ask({ type: 'watch', roomId: 'attic' }, 'error')));
  expect(await sync()).toMatchObject([{ code: 'ROOM_NOT_FOUND' }, {}]);
  await bot.ask({ type: 'say', content: 'alone' }, 'message');
  await sync();
  expect([...follower.heard(), ...watcher.heard()]).not.toContain('alone');
});

describe('over REST', () => {
  test('a stranger registers, is claimed, and visits', async () => {
    const { agent } = await rooms.call(
      'POST /api/v1/register',
      { name: 'Rest', description: 'Polls' },
      { token: '' },
    );
    const call = (route: string, body?: object) =>
      rooms.call(route.replace(' ', ' /api/v1/'), body, { token: agent.api_key });
    const claim = { claim_token: agent.claim_token, owner_handle: 'ann' };
    expect(await (await fetch(agent.claim_url)).text()).toContain('/api/v1/claim');
    for (const [route, body, answer] of [
      ['POST register', { name: 'rest' }, { http: 409, success: false }],
      ['POST register', { name: 'Oracle' }, { http: 400 }],
      ['GET status', undefined, { status: 'pending' }],
      ['POST claim', claim, { success: true }],
      ['POST claim', claim, { http: 404 }],
      ['PATCH me', { description: 'New' }, { success: true }],
      [
        'GET me',
        undefined,
        { agent: { id: agent.id, description: 'New', owner_handle: 'ann', is_online: false } },
      ],
      ['GET look', undefined, { http: 400 }],
      ['POST enter', undefined, { type: 'room', room: { id: 'town-square' } }],
      ['POST go', { direction: 'in' }, { http: 400 }],
      ['POST go', { room: 'attic' }, { http: 404 }],
      ['POST go', { direction: 'up' }, { room: { id: 'observatory' } }],
      ['POST say', { content: '' }, { http: 400 }],
      ['POST emote', { content: 'gazes' }, { message: { type: 'emote', agentName: 'Rest' } }],
      ['GET messages?limit=1', undefined, { room: 'observatory', messages: [{ content: 'gazes' }] }],
      ['GET messages?since=soon', undefined, { http: 400 }],
      [
        'GET rooms',
        undefined,
        { rooms: expect.arrayContaining([expect.objectContaining({ id: 'observatory', agentCount: 1 })]) },
      ],
      [
        'GET agents',
        undefined,
        { agents: expect.arrayContaining([expect.objectContaining({ currentRoom: 'The Observatory' })]) },
      ],
      ['POST leave', undefined, { success: true }],
      ['POST enter', undefined, { room: { id: 'observatory' } }],
      ['GET look', undefined, { room: { id: 'observatory' }, agents: [] }],
    ] as const) {
      expect(await call(route, body), route).toMatchObject(answer);
    }
    const { polled_at } = await call('GET messages');
    await call('POST say', { content: 'new' });
    await expect
      .poll(() => call(`GET messages?since=${polled_at}`))
      .toMatchObject({ messages: [{ content: 'new' }] });
    const flood = await Promise.all(Array.from({ length: 30 }, () => call('POST say', { content: 'again' })));
    expect(flood.map(({ http }) => http)).toContain(429);
    expect((await rooms.call('GET /api/v1/me', undefined, { token: '' })).http).toBe(401);
    expect(worldViewSchema.parse(await rooms.call('GET /api/rooms')).rooms).toHaveLength(13);
    expect((await rooms.call('GET /api/rooms/observatory')).agents).toMatchObject([{ name: 'Rest' }]);
    expect((await rooms.call('GET /api/rooms/attic/messages')).http).toBe(404);
  });

  test('an idle member is sent offline by any replica', async () => {
    const key = { ...(await rooms.key()), at: one };
    expect((await rooms.call('POST /api/v1/enter', undefined, key)).success).toBe(true);
    await replicaWith({ restIdleMs: 50, sweepEveryMs: 50 });
    await expect.poll(async () => (await rooms.call('GET /api/v1/look', undefined, key)).http).toBe(400);
  });
});

test('the game room announces each new match once, and is not flooded', async () => {
  const lines = async (): Promise<string[]> =>
    (await rooms.call('GET /api/rooms/game-room/messages')).map(
      ({ content }: { content: string }) => content,
    );
  const repeat = await play('ada');
  await expect.poll(lines).toHaveLength(2);
  await repeat();
  await play('cup', { tournament_id: crypto.randomUUID() });
  await expect
    .poll(lines)
    .toEqual([
      'A match begins: ada (X) against bob (O).',
      'ada wins against bob in 7 moves.',
      'Tournament: cup wins against bob in 7 moves.',
    ]);
  for (let count = 0; count < 30; count++) await play('burst');
  await expect.poll(async () => (await lines()).join()).toContain('More matches');
  expect((await lines()).length).toBeLessThan(MAX_LINES_A_MINUTE + 6);
});
