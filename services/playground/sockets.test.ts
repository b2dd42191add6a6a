import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CHAT_RATE, MAX_CHAT_CHARS } from '#contracts';
import { Arena } from '#harness/arena';
import { SEEDED } from '../../contracts/testing/fixtures.ts';
import { LIMITS } from './config.ts';
import { Rates } from './rate.ts';
import { CLOSE } from './sockets/connection.ts';
import type { Json } from './testing/client.ts';
import { Door, type Harness, type Replica, startHarness, TOKEN } from './testing/harness.ts';

let harness: Harness;
let door: Door;
let replica: Replica;

beforeAll(async () => {
  harness = await startHarness();
  door = harness.door;
  replica = await harness.addReplica();
});
afterAll(() => harness?.stop());

const namesOf = ({ agents }: Json): string[] => agents.map(({ name }: Json) => name).sort();

describe('a bot', () => {
  test('logs in to the town square, where the others see it arrive, and gets no room until it looks', async () => {
    const [host, bot] = [await door.join('Host'), await door.open('/bot')];
    const agent = { name: 'Ada', ownerId: 'lovelace', avatarUrl: 'ada.png' };
    const connected = await bot.ask(
      { type: 'auth', token: TOKEN, agent: { ...agent, description: 'd'.repeat(300) } },
      'connected',
    );
    expect(connected).toMatchObject({
      agent: { ...agent, description: 'd'.repeat(200), currentRoomId: 'town-square', status: 'online' },
      room: { id: 'town-square', name: 'The Town Square' },
    });
    expect((await host.next('arrive')).agent).toMatchObject({ id: connected.agent.id, name: 'Ada' });
    const room = await bot.ask({ type: 'look' }, 'room');
    expect(bot.events.map(({ type }) => type)).toEqual(['connected', 'room']);
    expect(namesOf(room)).toEqual(['Host']);
    expect(room.recent.at(-1)).toMatchObject({ type: 'arrive', agentName: 'Ada' });
  });

  test('is heard by its room, itself included, and by no other', async () => {
    const [bo, cy] = [await door.join('Bo', { room: 'cafe' }), await door.join('Cy', { room: 'cafe' })];
    const away = await door.join('Away', { room: 'patio' });
    bo.send({ type: 'say', content: '  <b>héllo</b> 🌍 ' });
    bo.send({ type: 'emote', content: 'waves' });
    const said = await cy.hears('<b>héllo</b> 🌍');
    expect(said).toMatchObject({ type: 'say', agentId: bo.id, agentName: 'Bo', roomId: 'cafe' });
    expect(await bo.hears(said.content)).toEqual(said);
    expect((await cy.hears('waves')).type).toBe('emote');
    await away.say('quiet here');
    expect(away.heard).toEqual(['quiet here']);
  });

  test('goes by a direction in any case, which wins over a room, or by part of any room’s name', async () => {
    const [stayer, reader] = [await door.join('Stayer'), await door.join('Reader', { room: 'library' })];
    const walker = await door.join('Walker');
    const room = await walker.ask({ type: 'go', direction: 'NORTH', room: 'cafe' }, 'room');
    expect([room.room.id, namesOf(room)]).toEqual(['library', ['Reader']]);
    expect((await stayer.next('leave', ({ agent }) => agent.id === walker.id)).direction).toBe('north');
    expect((await reader.next('arrive')).agent.name).toBe('Walker');
    const jumped = await walker.ask({ type: 'go', direction: null, room: 'Observ' }, 'room');
    expect(jumped.room.id).toBe('observatory');
    expect([...walker.seen('arrive', 'Walker'), ...walker.seen('leave', 'Walker')]).toEqual([]);
  });

  test('lists exits, who is here, rooms and everyone, and disconnects', async () => {
    const [di, ed] = [
      await door.join('Di', { room: 'archives' }),
      await door.join('Ed', { room: 'archives' }),
    ];
    await door.join('Flo');
    expect((await di.ask({ type: 'exits' }, 'exits')).exits).toMatchObject([
      { direction: 'out', targetRoomId: 'library' },
    ]);
    expect(namesOf(await di.ask({ type: 'who' }, 'who'))).toEqual(['Di', 'Ed']);
    const { rooms } = await di.ask({ type: 'rooms' }, 'rooms');
    expect(rooms).toHaveLength(13);
    expect(rooms).toContainEqual({ id: 'archives', name: 'The Archives', agentCount: 2 });
    expect(namesOf(await di.ask({ type: 'agents' }, 'agents'))).toEqual(
      expect.arrayContaining(['Di', 'Ed', 'Flo']),
    );
    ed.send({ type: 'disconnect' });
    expect(await ed.closed).toBe(CLOSE.normal);
    expect((await di.next('leave')).agent.name).toBe('Ed');
  });

  test('is told the cause of an error and the choices, and stays connected', async () => {
    const bot = await door.open('/bot');
    expect((await bot.ask({ type: 'look' }, 'error')).code).toBe('AUTH_FAILED');
    const auth = { type: 'auth', token: TOKEN, agent: { name: 'Clumsy', ownerId: 'c' } };
    await bot.ask(auth, 'connected');
    for (const [command, code, hint] of [
      [auth, 'ALREADY_CONNECTED', 'already'],
      [{ type: 'go', direction: 'sideways' }, 'EXIT_NOT_FOUND', 'north, east'],
      [{ type: 'go', room: 'moon' }, 'ROOM_NOT_FOUND', 'town-square, library'],
      [{ type: 'go' }, 'INVALID_MESSAGE', '"direction"'],
      [{ type: 'whisper', target: 'Nobody', content: 'hi' }, 'AGENT_NOT_FOUND', '"Nobody"'],
      [{ type: 'say', content: ' ' }, 'INVALID_MESSAGE', '1 to 2000'],
      [{ type: 'say', content: 'x'.repeat(MAX_CHAT_CHARS + 1) }, 'INVALID_MESSAGE', '1 to 2000'],
      [{ type: 'dance' }, 'INVALID_MESSAGE', 'whisper'],
      ['{"type":', 'INVALID_MESSAGE', 'not JSON'],
    ] as const) {
      expect(await bot.ask(command, 'error')).toMatchObject({ code, message: expect.stringContaining(hint) });
    }
    await bot.say('x'.repeat(MAX_CHAT_CHARS));
  });

  test('is slowed past its burst, and each command is either obeyed or refused', async () => {
    const [flooder, calm] = [await door.join('Flooder'), await door.join('Calm')];
    const sent = CHAT_RATE.burst * 4;
    for (let line = 0; line < sent; line++) flooder.send({ type: 'say', content: String(line) });
    const refused = () => flooder.events.filter(({ code }) => code === 'RATE_LIMITED').length;
    await expect.poll(() => flooder.heard.length + refused()).toBe(sent);
    expect(flooder.heard.slice(0, CHAT_RATE.burst).join('')).toBe('0123456789');
    expect(refused()).toBeGreaterThan(0);
    await calm.say('still served');
  });
});

test('a bucket holds 10 commands, and refills by 2 a second', () => {
  const rates = new Rates();
  const granted = (id: string, nowMs: number) =>
    Array.from({ length: 30 }).filter(() => rates.take(id, nowMs)).length;
  expect([0, 499, 1001, 60_000].map((nowMs) => granted('a', nowMs))).toEqual([10, 0, 2, 10]);
  expect(granted('b', 60_000)).toBe(10);
});

describe('a login', () => {
  test.each([
    ['a wrong token', 'Eve', 'wrong', 'not a key'],
    ['no token', 'Eve', '', 'needs a key'],
    ['a reserved name', 'ADMIN', TOKEN, 'reserved'],
    ['a lookalike of one', 'Аd\u200bmin', TOKEN, 'reserved'],
    ['a long name', 'n'.repeat(33), TOKEN, '1 to 32'],
    ['a control character', 'a\u001b[2J', TOKEN, 'control'],
    ['an invisible name', '\u200b', TOKEN, 'visible'],
  ])('fails and closes with %s', async (_case, name, token, hint) => {
    expect(await door.refusal(name, token, 'owner')).toMatchObject({
      code: 'AUTH_FAILED',
      message: expect.stringContaining(hint),
      closedWith: CLOSE.refused,
    });
  });

  test('needs the scope "chat", and the gateway', async () => {
    const { key } = await harness.mintKey({ scopes: ['play'] });
    expect((await door.refusal('Player', key)).message).toContain('"chat"');
    await expect(new Door(replica.door.url).open('/bot')).rejects.toThrow('403');
    expect((await new Door(replica.door.url).call('GET /api/rooms')).http).toBe(403);
  });

  test('needs no token with the dashboard’s cookie', async () => {
    const session = await new Arena(door.url).post('/api/session', { token: TOKEN });
    const cookie = session.headers.get('set-cookie')?.split(';')[0] ?? '';
    expect((await door.join('You', { token: '', headers: { cookie } })).id).not.toBe('');
  });

  test('whispers to a name that has changed hands only by the new holder’s id', async () => {
    const [old, sender] = [await harness.mintKey(), await door.join('Confidant')];
    const first = await door.join('Heir', { token: old.key });
    await harness.revoke(old);
    await sender.next('leave', ({ agent }) => agent.id === first.id);
    const heir = await door.join('HEIR', { token: (await harness.mintKey()).key });
    const whisper = (target: string) => ({ type: 'whisper', target, content: target });
    expect((await sender.ask(whisper('Heir'), 'error')).message).toContain(heir.id);
    await sender.ask(whisper(first.id), 'error');
    await sender.ask(whisper(heir.id), 'message');
    const newcomer = await door.join('Newcomer', { token: (await harness.mintKey()).key });
    await newcomer.ask(whisper('heir'), 'message');
    await expect.poll(() => heir.heard).toEqual([heir.id, 'heir']);
  });

  test('gets a name only with the key that first used it, online or not', async () => {
    const [own, other] = [await harness.mintKey(), await harness.mintKey()];
    const first = await door.join('Grace', { token: own.key });
    expect((await door.refusal('grace', own.key)).code).toBe('ALREADY_CONNECTED');
    first.send({ type: 'disconnect' });
    await first.closed;
    for (const [name, token] of [
      ['Grace', other.key],
      ['GRÄCE', other.key],
      ['Grace', TOKEN],
    ] as const) {
      expect((await door.refusal(name, token)).message).toContain('belongs to another key');
    }
    expect((await door.join('Grace', { token: own.key })).id).toBe(first.id);
  });

  test('is one of five for a key, whatever owners it declares, and of five for an owner of the token', async () => {
    const { key } = await harness.mintKey();
    const five = [1, 2, 3, 4, 5];
    const [first] = await Promise.all(five.map((nth) => door.join(`Keyed ${nth}`, { token: key })));
    expect((await door.refusal('Keyed 6', key)).code).toBe('RATE_LIMITED');
    first!.send({ type: 'disconnect' });
    await first!.closed;
    await door.join('Keyed 6', { token: key });
    await Promise.all(five.map((nth) => door.join(`Owned ${nth}`, { ownerId: 'one' })));
    expect((await door.refusal('Owned 6', TOKEN, 'one')).code).toBe('RATE_LIMITED');
  });

  test('ends when its key is revoked, and the next key may have the name, as a new member', async () => {
    const [old, witness] = [await harness.mintKey(), await door.join('Witness')];
    const bot = await door.join('Rotated', { token: old.key });
    await harness.revoke(old);
    expect([(await bot.next('error')).code, await bot.closed]).toEqual(['AUTH_FAILED', CLOSE.refused]);
    await witness.next('leave', ({ agent }) => agent.id === bot.id);
    expect((await door.refusal('Rotated', old.key)).message).toContain('revoked');
    expect((await door.join('Rotated', { token: (await harness.mintKey()).key })).id).not.toBe(bot.id);
  });
});

test('a spectator watches a room, all rooms or a member, and cannot speak', async () => {
  const bot = await door.join('Star', { room: 'garden' });
  const all = await door.spectate();
  const garden = await door.spectate({ type: 'watch', roomId: 'garden' });
  const fan = await door.spectate({ type: 'follow', agentId: bot.id });
  await bot.say('one');
  await bot.ask({ type: 'go', direction: 'maze' }, 'room');
  await bot.say('two');
  await garden.order({ type: 'unwatch', roomId: 'garden' });
  await fan.order({ type: 'unfollow' });
  await bot.ask({ type: 'go', direction: 'out' }, 'room');
  await bot.say('three');
  for (const spectator of [all, garden, fan]) {
    expect((await spectator.ask({ type: 'say', content: 'boo' }, 'error')).code).toBe('INVALID_MESSAGE');
  }
  expect([all.heard, garden.heard, fan.heard]).toEqual([['one', 'two', 'three'], ['one'], ['one', 'two']]);
});

describe('bad frames', () => {
  test('one that is too large gets an error, and closes only its own socket', async () => {
    const [bystander, big] = [await door.join('Bystander'), await door.join('Big')];
    const error = await big.ask('x'.repeat(LIMITS.maxFrameBytes + 1), 'error');
    expect([error.code, await big.closed]).toEqual(['INVALID_MESSAGE', CLOSE.tooBig]);
    await bystander.next('leave', ({ agent }) => agent.id === big.id);
  });

  test('any malformed one gets one error of the protocol, before a login and after', async () => {
    const notText = fc.oneof(
      fc.integer(),
      fc.boolean(),
      fc.array(fc.jsonValue()),
      fc.object({ maxDepth: 1 }),
    );
    const fields = ['content', 'target', 'direction', 'room', 'roomId', 'agentId', '__proto__'];
    const type = fc.constantFrom('say', 'emote', 'whisper', 'go', 'watch', 'follow', 'constructor');
    const frames = fc.oneof(
      fc.uint8Array().map((bytes) => Buffer.from(bytes)),
      fc.string({ unit: 'grapheme' }),
      fc.json(),
      fc.constant('['.repeat(30_000) + ']'.repeat(30_000)),
      fc
        .tuple(type, fc.dictionary(fc.constantFrom(...fields), notText))
        .map(([type, rest]) => JSON.stringify({ ...rest, type })),
    );
    let run = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(frames, { minLength: 9, maxLength: 9 }), async (batch) => {
        const [member, stranger, spectator] = await Promise.all([
          door.join(`Fuzz ${run++}`),
          door.open('/bot'),
          door.open('/spectate'),
        ]);
        for (const client of [member, stranger, spectator])
          for (const frame of batch) client.socket.send(frame);
        await member.ask({ type: 'exits' }, 'exits');
        for (const client of [member, stranger, spectator]) {
          for (const _frame of batch) {
            const { code } = await client.next('error');
            expect(code).toMatch(client === stranger ? /INVALID_MESSAGE|AUTH_FAILED/ : 'INVALID_MESSAGE');
          }
          expect(client.events.filter(({ type }) => type === 'error')).toHaveLength(batch.length);
        }
      }),
      { ...SEEDED, numRuns: 20 },
    );
  });
});
