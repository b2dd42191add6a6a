import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { HUMAN } from '#contracts';
import { history } from '../../../history/app.ts';
import { all, type Door, type Json, type Rig, startRig } from '../../testing/harness.ts';
import { dataOf, officialClient, replicaForTest, stateOf, textOf, VERSIONS } from '../testing/callers.ts';

let rig: Rig;

beforeAll(async () => {
  rig = await startRig();
  await rig.start(history);
});
afterAll(() => rig?.stop());

const move = (door: Door, { id }: Json, content: string | object) => door.send(content, { taskId: id });
const game = ({ id }: Json) => rig.arena.json<Json>(`/api/game/${id}`);

test.each(VERSIONS)(
  'the official client of %s plays a whole match, which enters history',
  async (version) => {
    await replicaForTest(rig);
    const { key } = await rig.mintKey();
    const send = await officialClient(rig, version, key);
    const side = version === '1.0' ? 'X' : 'O';
    let task = await send({ skill: 'play', opponent: 'minimax', side });
    expect(textOf(task)).toContain('Legal columns: 0, 1, 2, 3, 4, 5, 6');
    while (stateOf(task) === 'input-required') {
      const { legal_columns, ply } = dataOf(task);
      task = await send({ column: legal_columns[0], ply }, { taskId: task.id });
    }
    const result = task.artifacts[0].parts[1].data;
    expect([stateOf(task), result]).toMatchObject(['completed', { result: 'loss', winner: 'minimax', side }]);
    await expect
      .poll(() => rig.arena.detail(result.game_id).catch(() => null))
      .toMatchObject({
        status: 'finished',
        moves: result.moves,
        [side === 'X' ? 'agent_a' : 'agent_b']: 'human',
      });
    const linked = await fetch(result.url, { headers: { authorization: `Bearer ${key}` } });
    expect(await linked.json()).toMatchObject({ winner: 'minimax' });
    expect(JSON.stringify(task)).not.toContain(rig.bus.link.secretFor(`seat ${task.id} ${side}`));
  },
);

test('a refused move leaves the task waiting, with the reason', async () => {
  const { door } = await replicaForTest(rig);
  const task = await door.send('/play random');
  for (const [content, reason] of [
    [{ column: 7 }, 'from 0 to 6'],
    ['the middle', 'That is no move'],
    [{ column: 3, ply: 2 }, 'the match is at ply 0'],
  ] as const) {
    const refused = await move(door, task, content);
    expect([stateOf(refused), dataOf(refused).ply]).toEqual(['input-required', 0]);
    expect(textOf(refused)).toContain(reason);
  }
  expect(dataOf(await move(door, task, '3.0'))).toMatchObject({
    ply: 2,
    moves: [3, expect.any(Number)],
    refused: null,
  });
  const unknown = await door.send('/play nobody');
  expect([stateOf(unknown), textOf(unknown)]).toEqual(['rejected', expect.stringContaining('minimax')]);
});

test('of two messages for one turn, one moves, and a restart in between changes nothing', async () => {
  const first = await replicaForTest(rig);
  const task = await first.door.send('/play random');
  await move(first.door, task, { column: 0, ply: 0 });
  await first.stop();
  const { door } = await replicaForTest(rig);
  const both = await Promise.all([move(door, task, { column: 1 }), move(door, task, { column: 2 })]);
  expect(both.map(dataOf)).toMatchObject([{ ply: 4 }, { ply: 4 }]);
  expect(dataOf(both[0]).refused).toContain('was not played');
  expect((await game(task)).moves).toHaveLength(4);

  expect(stateOf(await door.result('CancelTask', { id: task.id }))).toBe('canceled');
  expect(await game(task)).toMatchObject({ status: 'cancelled' });
});

test('a full column is refused', async () => {
  const { door } = await replicaForTest(rig);
  let task = await door.send('/play minimax');
  while (dataOf(task).legal_columns.includes(3)) {
    task = await move(door, task, { column: 3, ply: dataOf(task).ply });
    if (stateOf(task) === 'completed') task = await door.send('/play minimax');
  }
  const refused = await move(door, task, '3');
  expect([stateOf(refused), dataOf(refused).refused]).toEqual([
    'input-required',
    expect.stringContaining('Column 3 is full'),
  ]);
});

test('a match that is cancelled elsewhere ends its task', async () => {
  const { door } = await replicaForTest(rig);
  const task = await door.send('/play random');
  await rig.arena.post(`/api/game/${task.id}/cancel`, {});
  await expect.poll(async () => stateOf(await door.result('GetTask', { id: task.id }))).toBe('canceled');
  expect(dataOf(await door.result('GetTask', { id: task.id })).result).toBe('cancelled');
});

test('a turn that runs out completes the task as a loss', async () => {
  const { timeout_ms } = HUMAN;
  onTestFinished(() => void Object.assign(HUMAN, { timeout_ms }));
  Object.assign(HUMAN, { timeout_ms: 200 });
  const { door } = await replicaForTest(rig);
  const { id } = await door.send('/play random');
  await expect.poll(async () => stateOf(await door.result('GetTask', { id }))).toBe('completed');
  expect(dataOf(await door.result('GetTask', { id }))).toMatchObject({ result: 'loss', reason: 'timeout' });
});

test('revoking a key in mid-match ends the match, its task and its stream', async () => {
  const { id, key } = await rig.mintKey();
  const door = (await replicaForTest(rig)).door.as(key);
  const task = await move(door, await door.send('/play random'), { column: 3, ply: 0 });
  const frames = await door.stream('SubscribeToTask', { id: task.id });
  await fetch(`${rig.url}/api/keys/${id}`, { method: 'DELETE', headers: rig.door.headers });
  expect(stateOf((await all(frames)).at(-1).result.statusUpdate)).toBe('canceled');
  expect(await game(task)).toMatchObject({ status: 'cancelled' });
  await expect(move(door, task, '3')).rejects.toThrow('-31401');
});
