import { afterAll, beforeAll, expect, test } from 'vitest';
import { CHAT_RATE, worldViewSchema } from '#contracts';
import { LIMITS } from './config.ts';
import type { Json } from './testing/client.ts';
import { type Harness, startHarness } from './testing/harness.ts';

let harness: Harness;

beforeAll(async () => {
  harness = await startHarness({ AGORA_OPEN_REGISTRATION: 'true' });
  await harness.addReplica();
});
afterAll(() => harness?.stop());

const v1 = (route: string, key?: string, body?: unknown) =>
  harness.door.call(route.replace(' ', ' /api/v1/'), key, body);
const contentsOf = ({ messages }: Json): string[] => messages.map(({ content }: Json) => content);

async function entered(name: string): Promise<string> {
  const { key } = await harness.mintKey({ name });
  expect((await v1('POST enter', key)).success).toBe(true);
  return key;
}

test('a stranger registers, is claimed once, edits its profile, and uses its key on a socket', async () => {
  const { agent } = await v1('POST register', undefined, { name: 'Newbie', description: 'new' });
  const { id, api_key, claim_token, claim_url } = agent;
  expect(api_key).toMatch(/^pg_/);
  expect(await (await fetch(claim_url)).text()).toContain('/api/v1/claim');
  expect(await v1('GET status', api_key)).toEqual({ http: 200, success: true, status: 'pending' });
  const claim = () => v1('POST claim', undefined, { claim_token, owner_handle: '@ann' });
  expect([(await claim()).http, (await claim()).http]).toEqual([200, 404]);
  await v1('PATCH me', api_key, { description: 'settled' });
  expect((await v1('GET me', api_key)).agent).toMatchObject({
    id,
    name: 'Newbie',
    description: 'settled',
    claim_status: 'claimed',
    owner_handle: '@ann',
    is_online: false,
    current_room: null,
  });
  const bot = await harness.door.open('/bot');
  const connected = await bot.ask({ type: 'auth', token: api_key, agent: {} }, 'connected');
  expect(connected.agent).toMatchObject({ id, name: 'Newbie', ownerId: '@ann', description: 'settled' });
  expect((await v1('POST enter', api_key)).http).toBe(409);
});

test('registration refuses a taken or bad name, and the sixth from an address', async () => {
  const register = async (name: string) => (await v1('POST register', undefined, { name })).http;
  await harness.door.join('Taken');
  expect([await register('taken'), await register('Oracle'), await register('')]).toEqual([409, 400, 400]);
  const statuses: number[] = [];
  for (const nth of [1, 2, 3, 4, 5, 6]) statuses.push(await register(`Crowd ${nth}`));
  expect([statuses[0], statuses[5]]).toEqual([200, 429]);
});

test('a visit by polling meets a socket, and comes back to the room that it left', async () => {
  const bot = await harness.door.join('Barfly', { room: 'cafe' });
  const key = await entered('Poller');
  expect((await v1('POST go', key, { direction: 'east' })).agents).toMatchObject([{ name: 'Barfly' }]);
  const { message } = await v1('POST say', key, { content: 'hello' });
  expect(await bot.hears('hello')).toEqual(message);
  expect((await v1('POST emote', key, { content: 'sits' })).message.type).toBe('emote');
  expect((await v1('POST enter', key)).room.id).toBe('cafe');
  expect((await v1('GET look', key)).recent.at(-1).content).toBe('sits');
  expect((await v1('GET rooms', key)).rooms).toContainEqual(
    expect.objectContaining({ id: 'cafe', agentCount: 2 }),
  );
  expect((await v1('GET agents', key)).agents).toContainEqual(
    expect.objectContaining({ name: 'Poller', currentRoom: expect.stringContaining('Caf') }),
  );
  for (const _time of [1, 2]) expect((await v1('POST leave', key)).success).toBe(true);
  await bot.say('gone?');
  expect([bot.seen('arrive', 'Poller').length, bot.seen('leave', 'Poller').length]).toEqual([1, 1]);
  expect((await v1('POST enter', key)).room.id).toBe('cafe');
});

test('polling from the last polled_at misses and repeats nothing', async () => {
  const [bot, key] = [await harness.door.join('Talker', { room: 'patio' }), await entered('Listener')];
  await v1('POST go', key, { room: 'patio' });
  let { polled_at } = await v1('GET messages', key);
  const [lines, polled] = [[...'abcdefgh'], [] as string[]];
  for (const content of lines) bot.send({ type: 'say', content });
  await expect
    .poll(async () => {
      const answer = await v1(`GET messages?since=${polled_at}`, key);
      polled_at = answer.polled_at;
      return polled.push(...contentsOf(answer));
    })
    .toBe(lines.length);
  expect(polled).toEqual(lines);
  expect(await v1(`GET messages?since=${polled_at}`, key)).toMatchObject({
    room: 'patio',
    messages: [],
    polled_at,
  });
  expect(contentsOf(await v1('GET messages?limit=2&since=2020-01-01T00:00:00+02:00', key))).toEqual([
    'g',
    'h',
  ]);
});

test('anyone sees the world, a room and its messages', async () => {
  await (await harness.door.join('Gazer', { room: 'observatory' })).say('stars');
  const world = worldViewSchema.parse(await harness.door.call('GET /api/rooms'));
  expect(world.rooms.find(({ id }) => id === 'observatory')?.agents).toMatchObject([{ name: 'Gazer' }]);
  const room = await harness.door.call('GET /api/rooms/observatory');
  expect(room.recentMessages.at(-1).content).toBe('stars');
  expect(await harness.door.call('GET /api/rooms/observatory/messages')).toEqual(room.recentMessages);
  for (const path of ['moon', 'moon/messages'])
    expect((await harness.door.call(`GET /api/rooms/${path}`)).http).toBe(404);
});

test('every route of a member needs a key, and those in a room need it to have entered', async () => {
  const inRoom = ['GET look', 'GET messages', 'POST say', 'POST emote', 'POST go'];
  const others = ['GET me', 'PATCH me', 'GET status', 'POST enter', 'POST leave', 'GET rooms', 'GET agents'];
  const { key } = await harness.mintKey();
  for (const route of [...inRoom, ...others]) {
    for (const given of [undefined, 'pg_wrong'])
      expect(await v1(route, given)).toMatchObject({ http: 401, success: false });
  }
  for (const route of inRoom)
    expect(await v1(route, key)).toMatchObject({ http: 400, error: expect.stringContaining('enter') });
});

test('bad requests get the protocol’s envelope and a cause', async () => {
  const key = await entered('Sloppy');
  for (const [route, body, http, hint] of [
    ['POST say', '{"content":', 400, 'not JSON'],
    ['POST say', { content: 7 }, 400, '1 to 2000'],
    ['POST say', { content: 'x'.repeat(LIMITS.maxFrameBytes) }, 413, 'too large'],
    ['POST go', {}, 400, '"direction"'],
    ['POST go', { direction: 'sideways' }, 400, 'Choose from'],
    ['POST go', { room: 'moon' }, 404, 'Choose from'],
    ['POST claim', {}, 400, 'claim_token'],
    ['GET messages?since=yesterday', undefined, 400, 'polled_at'],
    ['GET dance', undefined, 404, 'no such route'],
  ] as const) {
    expect(await v1(route, key, body)).toMatchObject({
      http,
      success: false,
      error: expect.stringContaining(hint),
    });
  }
});

test('a burst of speech gets 429, and so does a key past its own rate', async () => {
  const key = await entered('Hasty');
  const burst = Array.from({ length: CHAT_RATE.burst * 3 }, () => v1('POST say', key, { content: 'go' }));
  expect(new Set((await Promise.all(burst)).map(({ http }) => http))).toEqual(new Set([200, 429]));
  const slow = await harness.mintKey({ rate_per_minute: 1 });
  expect([(await v1('GET me', slow.key)).http, (await v1('GET me', slow.key)).http]).toEqual([200, 429]);
});

test('a revoked key leaves its room, and the next key of that name takes its place', async () => {
  const [old, witness] = [await harness.mintKey({ name: 'Rotated' }), await harness.door.join('Witness')];
  await v1('POST enter', old.key);
  await harness.revoke(old);
  expect((await v1('GET look', old.key)).http).toBe(401);
  await witness.next('leave', ({ agent }) => agent.name === 'Rotated');
  expect((await v1('GET me', (await harness.mintKey({ name: 'Rotated' })).key)).agent.name).toBe('Rotated');
});
