import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { HUMAN } from '#contracts';
import { history } from '../../../history/app.ts';
import { all, type Harness, type Json, type RpcClient, startHarness } from '../../testing/harness.ts';
import { dataOf, officialClient, replicaForTest, stateOf, textOf, VERSIONS } from '../testing/callers.ts';

let harness: Harness;

beforeAll(async () => {
  harness = await startHarness();
  await harness.start(history);
});
afterAll(() => harness?.stop());

const move = (rpc: RpcClient, { id }: Json, content: string | object) => rpc.send(content, { taskId: id });
const game = ({ id }: Json) => harness.arena.json<Json>(`/api/game/${id}`);

test.each(VERSIONS)(
  'the official client of %s plays a whole match, which enters history',
  async (version) => {
    await replicaForTest(harness);
    const { key } = await harness.mintKey();
    const send = await officialClient(harness, version, key);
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
      .poll(() => harness.arena.detail(result.game_id).catch(() => null))
      .toMatchObject({
        status: 'finished',
        moves: result.moves,
        [side === 'X' ? 'agent_a' : 'agent_b']: 'human',
      });
    const linked = await fetch(result.url, { headers: { authorization: `Bearer ${key}` } });
    expect(await linked.json()).toMatchObject({ winner: 'minimax' });
    expect(JSON.stringify(task)).not.toContain(harness.bus.link.secretFor(`seat ${task.id} ${side}`));
  },
);

test('a refused move leaves the task waiting, with the reason', async () => {
  const { rpc } = await replicaForTest(harness);
  const task = await rpc.send('/play random');
  for (const [content, reason] of [
    [{ column: 7 }, 'from 0 to 6'],
    ['the middle', 'That is no move'],
    [{ column: 3, ply: 2 }, 'the match is at ply 0'],
  ] as const) {
    const refused = await move(rpc, task, content);
    expect([stateOf(refused), dataOf(refused).ply]).toEqual(['input-required', 0]);
    expect(textOf(refused)).toContain(reason);
  }
  expect(dataOf(await move(rpc, task, '3.0'))).toMatchObject({
    ply: 2,
    moves: [3, expect.any(Number)],
    refused: null,
  });
  const unknown = await rpc.send('/play nobody');
  expect([stateOf(unknown), textOf(unknown)]).toEqual(['rejected', expect.stringContaining('minimax')]);
});

test('of two messages for one turn, one moves, and a restart in between changes nothing', async () => {
  const first = await replicaForTest(harness);
  const task = await first.rpc.send('/play random');
  await move(first.rpc, task, { column: 0, ply: 0 });
  await first.stop();
  const { rpc } = await replicaForTest(harness);
  const both = await Promise.all([move(rpc, task, { column: 1 }), move(rpc, task, { column: 2 })]);
  expect(both.map(dataOf)).toMatchObject([{ ply: 4 }, { ply: 4 }]);
  expect(dataOf(both[0]).refused).toContain('was not played');
  expect((await game(task)).moves).toHaveLength(4);

  expect(stateOf(await rpc.result('CancelTask', { id: task.id }))).toBe('canceled');
  expect(await game(task)).toMatchObject({ status: 'cancelled' });
});

test('a full column is refused', async () => {
  const { rpc } = await replicaForTest(harness);
  let task = await rpc.send('/play minimax');
  while (dataOf(task).legal_columns.includes(3)) {
    task = await move(rpc, task, { column: 3, ply: dataOf(task).ply });
    if (stateOf(task) === 'completed') task = await rpc.send('/play minimax');
  }
  const refused = await move(rpc, task, '3');
  expect([stateOf(refused), dataOf(refused).refused]).toEqual([
    'input-required',
    expect.stringContaining('Column 3 is full'),
  ]);
});

test('a match that is cancelled elsewhere ends its task', async () => {
  const { rpc } = await replicaForTest(harness);
  const task = await rpc.send('/play random');
  await harness.arena.post(`/api/game/${task.id}/cancel`, {});
  await expect.poll(async () => stateOf(await rpc.result('GetTask', { id: task.id }))).toBe('canceled');
  expect(dataOf(await rpc.result('GetTask', { id: task.id })).result).toBe('cancelled');
});

test('a turn that runs out completes the task as a loss', async () => {
  const { timeout_ms } = HUMAN;
  onTestFinished(() => void Object.assign(HUMAN, { timeout_ms }));
  Object.assign(HUMAN, { timeout_ms: 200 });
  const { rpc } = await replicaForTest(harness);
  const { id } = await rpc.send('/play random');
  await expect.poll(async () => stateOf(await rpc.result('GetTask', { id }))).toBe('completed');
  expect(dataOf(await rpc.result('GetTask', { id }))).toMatchObject({ result: 'loss', reason: 'timeout' });
});

test('revoking a key in mid-match ends the match, its task and its stream', async () => {
  const { id, key } = await harness.mintKey();
  const rpc = (await replicaForTest(harness)).rpc.as(key);
  const task = await move(rpc, await rpc.send('/play random'), { column: 3, ply: 0 });
  const frames = await rpc.stream('SubscribeToTask', { id: task.id });
  await fetch(`${harness.url}/api/keys/${id}`, { method: 'DELETE', headers: harness.rpc.headers });
  expect(stateOf((await all(frames)).at(-1).result.statusUpdate)).toBe('canceled');
  expect(await game(task)).toMatchObject({ status: 'cancelled' });
  await expect(move(rpc, task, '3')).rejects.toThrow('-31401');
});
