import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { WorldView } from '#contracts';
import {
  type Harness,
  type Json,
  messageOf,
  type RpcClient,
  startHarness,
  TOKEN,
} from '../../testing/harness.ts';
import { startBot } from '../testing/bot.ts';
import { dataOf, officialClient, replicaForTest, stateOf, textOf, VERSIONS } from '../testing/callers.ts';
import { startRelay } from '../testing/relay.ts';

const AT_ONCE = { returnImmediately: true };
let harness: Harness;

beforeAll(async () => {
  // Longer than a test may take, so a task that completes has returned early.
  harness = await startHarness({ AGORA_A2A_REPLY_MS: '120000', AGORA_A2A_ANSWER_MS: '120000' });
});
afterAll(() => harness?.stop());

async function whereIsEveryone({ arena }: Harness = harness): Promise<Record<string, string>> {
  const { rooms } = await arena.json<WorldView>('/api/rooms');
  return Object.fromEntries(rooms.flatMap(({ id, agents }) => agents.map(({ name }) => [name, id])));
}

async function newCaller(env?: Record<string, string>): Promise<RpcClient> {
  return (await replicaForTest(harness, env)).rpc.as((await harness.mintKey()).key);
}

async function sendTo(rpc: RpcClient, member: string, content: string | object, fields = {}): Promise<Json> {
  const request = {
    jsonrpc: '2.0',
    id: 1,
    method: 'SendMessage',
    params: { message: messageOf(content, fields) },
  };
  const answer: Json = await (await rpc.post(request, { path: `/agents/${member}/a2a` })).json();
  return answer.result?.task ?? answer;
}

describe.each(VERSIONS)('the official client of %s', (version) => {
  test('chats with a bot, in its room and through its card', async () => {
    await replicaForTest(harness);
    const { key } = await harness.mintKey({ name: `caller-${version}` });
    const bot = await startBot(harness.url, TOKEN, 'Echo', ({ content }) => ({
      type: 'say',
      content: `${content}?`,
    }));
    const send = await officialClient(harness, version, key);

    const said = await send('Hello <b>all</b>');
    expect([stateOf(said), textOf(said)]).toEqual(['completed', 'Echo: Hello <b>all</b>?']);
    expect(dataOf(said)).toMatchObject({
      name: `caller-${version}`,
      room: 'town-square',
      replies: [{ from: 'Echo' }],
    });
    expect(said.artifacts[0].parts).toEqual(said.status.message.parts);

    await bot.send({ type: 'go', room: 'garden' }, 'room');
    const asked = await (await officialClient(harness, version, key, '/agents/echo/'))('Psst', {
      contextId: said.contextId,
    });
    expect([stateOf(asked), textOf(asked), dataOf(asked).room]).toEqual([
      'completed',
      'Echo: Psst?',
      'town-square',
    ]);
    expect(bot.heard.map(({ type, agentName }) => [type, agentName])).toEqual([
      ['say', `caller-${version}`],
      ['whisper', `caller-${version}`],
    ]);
  });
});

test("a member's endpoint: a whisper back, a bot that hears only what is said aloud, silence and absence", async () => {
  const rpc = await newCaller();
  await startBot(harness.url, TOKEN, 'Shy', ({ agentId }) => ({
    type: 'whisper',
    target: agentId,
    content: 'Shh',
  }));
  const loud = await startBot(
    harness.url,
    TOKEN,
    'Loud',
    ({ type }) => type === 'say' && { type, content: 'WHAT' },
  );
  await loud.send({ type: 'go', room: 'cafe' }, 'room');
  const card = await (await rpc.get('/agents/Shy/.well-known/agent-card.json')).json();
  expect(card).toMatchObject({ name: 'Shy', description: expect.stringContaining('Shy, a bot.') });
  expect(textOf(await sendTo(rpc, 'Shy', '/play minimax'))).toBe('Shy (whispering): Shh');

  const silent = await sendTo(rpc, 'Loud', { skill: 'whisper', text: 'Hi', seconds: 0.05 });
  expect([stateOf(silent), dataOf(silent).replies]).toEqual(['completed', []]);
  expect(textOf(silent)).toMatch(/has not answered.*\/say/);
  const aloud = await sendTo(rpc, 'Loud', '/say Hi');
  expect([textOf(aloud), dataOf(aloud).room]).toEqual(['Loud: WHAT', 'cafe']);

  expect((await rpc.get('/agents/Nobody/.well-known/agent-card.json')).status).toBe(404);
  const absent = await rpc.send('/whisper Nobody Hi');
  expect([stateOf(absent), textOf(absent)]).toEqual([
    'rejected',
    'Nobody called "Nobody" is in the rooms now.',
  ]);
});

test('a whisper to a name that has changed hands is rejected, and its new holder is reached by id', async () => {
  const rpc = await newCaller();
  const old = await harness.mintKey();
  await rpc.send('/explore');
  const first = await startBot(harness.url, old.key, 'Heir', () => ({ type: 'disconnect' }));
  await rpc.send({ skill: 'whisper', to: 'Heir', text: 'Leave', seconds: 0 });
  await expect.poll(() => first.heard).toHaveLength(1);
  await fetch(`${harness.url}/api/keys/${old.id}`, { method: 'DELETE', headers: harness.rpc.headers });
  await expect.poll(whereIsEveryone).not.toHaveProperty('Heir');
  const heir = await startBot(harness.url, (await harness.mintKey()).key, 'Heir');

  const refused = await sendTo(rpc, 'Heir', 'For the first');
  expect([stateOf(refused), textOf(refused)]).toEqual(['rejected', expect.stringContaining('changed hands')]);
  const to = /id ([\w-]+)/.exec(textOf(refused))?.[1];
  await rpc.send({ skill: 'whisper', to, text: 'For the second', seconds: 0 });
  await expect.poll(() => heir.heard.map(({ content }) => content)).toEqual(['For the second']);
});

test('an answer that overtakes the echo of the whisper is still the answer', async () => {
  const relay = await startRelay(harness.url);
  const rpc = await newCaller({ AGORA_PLAYGROUND_URL: `${relay.url}/bot`, AGORA_PLAYGROUND_TOKEN: TOKEN });
  const quick = await startBot(harness.url, TOKEN, 'Quick');
  relay.delayAt = 'Knock knock';
  const asked = sendTo(rpc, 'Quick', { skill: 'whisper', text: 'Knock knock', seconds: 10 });
  await expect.poll(() => relay.delayAt === null && quick.heard.length).toBe(1);
  await quick.send({ type: 'whisper', target: quick.heard[0]?.agentId, content: 'Who is it?' }, 'message');
  expect(textOf(await asked)).toBe('Quick (whispering): Who is it?');
});

test('a context explores, is told the choices when it goes wrong, and waits for nobody in an empty room', async () => {
  const rpc = await newCaller();
  const here = { contextId: 'any text: *.> /' };
  expect(dataOf(await rpc.send('/explore', here))).toMatchObject({ room: 'town-square', members: [] });
  expect(dataOf(await rpc.send({ skill: 'explore', direction: 'north' }, here)).room).toBe('library');
  expect(textOf(await rpc.send('/explore up', here))).toMatch(/no exit "up". Its exits: south, deeper/);
  const lost = await rpc.send({ skill: 'join', room: 'moon' }, here);
  expect([stateOf(lost), textOf(lost)]).toEqual(['rejected', expect.stringContaining('game-room')]);
  expect(textOf(await rpc.send('/emote waves', here))).toContain('Nobody else is here');
  expect(textOf(await rpc.send('/help'))).toContain('/mission GOAL');
});

test('listen gives each message once, and streams them as they come', async () => {
  const rpc = await newCaller();
  const bot = await startBot(harness.url, TOKEN, 'Crier');
  const { contextId } = await rpc.send('/explore');
  await bot.say('One \u0000');
  const updates: string[] = [];
  for await (const { result } of await rpc.stream('SendStreamingMessage', {
    message: messageOf('/listen', { contextId }),
  })) {
    if (result.statusUpdate) updates.push(textOf(result.statusUpdate));
    if (result.statusUpdate && updates.at(-1) === 'Crier: One \u0000') await bot.say('Two');
  }
  expect(updates.slice(-3)).toEqual(['Crier: One \u0000', 'Crier: Two', 'Crier: One \u0000\nCrier: Two']);
  expect(dataOf(await rpc.send('/listen 0', { contextId })).messages).toEqual([]);
});

test("a name comes from a data part, metadata or the sketch's agent, and a taken one gets a suffix", async () => {
  const rpc = await newCaller();
  await startBot(harness.url, TOKEN, 'Taken');
  const nameOf = async (name: string) => dataOf(await rpc.send({ skill: 'explore', name })).name;
  expect(await nameOf('Ada')).toBe('Ada');
  for (const name of ['Ada', 'Taken', 'admin'])
    expect(await nameOf(name)).toMatch(new RegExp(`^${name}-\\w{4}$`));
  expect(dataOf(await rpc.send('/explore', { metadata: { name: 'Meta' } })).name).toBe('Meta');
  const message = { role: 'user', parts: [{ kind: 'text', text: '/join patio' }] };
  await rpc.old.result('tasks/send', { taskId: 'sketch', message, agent: { name: 'Frodo' } });
  await expect.poll(whereIsEveryone).toMatchObject({ Frodo: 'patio' });
});

test("a key's sixth socket closes its least recently used, also when they come at once", async () => {
  const { key } = await harness.mintKey();
  const rpc = (await replicaForTest(harness)).rpc.as(key);
  const enter = (name: string) => rpc.send({ skill: 'explore', name }, { contextId: name });
  for (const name of ['c1', 'c2', 'c3', 'c4', 'c5', 'c1']) await enter(name);
  await enter('c6');
  expect(Object.keys(await whereIsEveryone()).sort()).toEqual(['c1', 'c3', 'c4', 'c5', 'c6']);
  const crowd = await Promise.all(['d1', 'd2', 'd3', 'd4', 'd5', 'd6', 'd7'].map(enter));
  expect(new Set(crowd.map(stateOf))).toEqual(new Set(['completed']));
  expect(Object.keys(await whereIsEveryone())).toHaveLength(5);
});

test('a context keeps its name and room across replicas, a takeover and an idle close', async () => {
  const { key } = await harness.mintKey();
  const first = await replicaForTest(harness);
  const second = (await replicaForTest(harness, { AGORA_A2A_IDLE_MS: '300' })).rpc.as(key);
  const bot = await startBot(harness.url, TOKEN, 'Barkeep');
  await bot.send({ type: 'go', room: 'cafe' }, 'room');
  const joined = await first.rpc.as(key).send('/join cafe');
  const { contextId } = joined;
  const self = { name: dataOf(joined).name, room: 'cafe' };
  expect(dataOf(await second.send('/explore', { contextId }))).toMatchObject(self);

  const { id } = await first.rpc.as(key).send('Tea, please', { contextId }, AT_ONCE);
  await expect.poll(() => bot.heard).toHaveLength(1);
  await first.stop();
  await bot.say('Here you are');
  await expect.poll(async () => textOf(await second.result('GetTask', { id }))).toBe('Barkeep: Here you are');
  expect(bot.heard).toHaveLength(1);

  await expect.poll(whereIsEveryone).toEqual({ Barkeep: 'cafe' });
  await bot.say('Closing time');
  const back = await second.send('/listen 0', { contextId });
  expect(dataOf(back)).toMatchObject({ ...self, messages: [{ text: 'Closing time' }] });
});

test('a listener whose holder stops takes over, and hears on', async () => {
  const { key } = await harness.mintKey();
  const [holder, other] = [await replicaForTest(harness), await replicaForTest(harness)];
  const bot = await startBot(harness.url, TOKEN, 'Crier');
  const { contextId } = await holder.rpc.as(key).send('/explore');
  const rpc = other.rpc.as(key);
  await bot.say('Before');
  const lines: string[] = [];
  const message = messageOf('/listen 120', { contextId });
  for await (const { result } of await rpc.stream('SendStreamingMessage', { message })) {
    const line = result.statusUpdate ? textOf(result.statusUpdate) : '';
    if (line.startsWith('Crier')) lines.push(line);
    if (line === 'Crier: Before') await holder.stop().then(() => bot.say('After'));
    if (line === 'Crier: After') await rpc.result('CancelTask', { id: result.statusUpdate.taskId });
  }
  expect(lines).toEqual(['Crier: Before', 'Crier: After']);
});

test('another Playground sees only its own token, and a dropped socket loses neither room nor word', async () => {
  const token = 'the-other-playgrounds-secret';
  const other = await startHarness({ AGORA_TOKEN: token });
  onTestFinished(() => other.stop());
  const relay = await startRelay(other.url);
  const { key, id } = await harness.mintKey();
  const replica = await replicaForTest(harness, {
    AGORA_PLAYGROUND_URL: `${relay.url}/bot`,
    AGORA_PLAYGROUND_TOKEN: token,
  });
  const rpc = replica.rpc.as(key);
  const bot = await startBot(other.url, token, 'Local', ({ content }) => ({
    type: 'say',
    content: `Re: ${content}`,
  }));
  await bot.send({ type: 'go', room: 'garden' }, 'room');
  const here = { contextId: 'abroad', metadata: { name: 'Guest' } };
  expect(textOf(await sendTo(rpc, 'Local', 'Psst', here))).toBe('Local: Re: Psst');
  await rpc.send('/join garden', here);

  const logins = () => relay.seen.filter((frame) => frame.includes('"name":"Guest"')).length;
  relay.cut();
  await expect.poll(logins).toBeGreaterThan(1);
  await expect.poll(() => whereIsEveryone(other)).toMatchObject({ Guest: 'garden' });
  relay.cutAt = 'Only once';
  expect(textOf(await rpc.send('Only once', here))).toBe('Local: Re: Only once');
  expect(bot.heard.map(({ content }) => content)).toEqual(['Psst', 'Only once']);

  const looks = await Promise.all(Array.from({ length: 6 }, () => rpc.send('/explore', here)));
  expect(new Set(looks.map(stateOf))).toEqual(new Set(['completed']));
  expect(await whereIsEveryone()).toEqual({});
  for (const secret of [key, id, TOKEN, 'agd_', 'agora-pass'])
    expect(relay.seen.join()).not.toContain(secret);
});
