import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Arena } from '#harness/arena';
import { startModelApi } from '#harness/model-api';
import { packageRoot } from '#kit';
import { KEY_VARIABLE } from '../cli/demo/scripted-roles.ts';
import { readStatus } from './status.ts';
import { AGORA, interruptMission, sandboxWith, startJob } from './testing/stopping.ts';

const WITHOUT = '--without=postgres,mongodb,analyst,playground';
const NPM_START = ['npm', '--prefix', packageRoot, 'start', '--'];
const CALLS = 8;
/** O is to move. It plays column 1, and X then wins with column 0, so a match takes two calls. */
const OPENING = [0, 1, 0, 1, 0];
const WAITING = `Waiting for ${CALLS} calls under way, so that nothing is paid for twice:\n  paid in match `;

/** A stack with eight matches, each in its first call. The model answers once `answer` is called. */
async function midCall(command: string[], env = {}) {
  const gate = new EventEmitter();
  const opened = once(gate, 'open');
  const model = await startModelApi(async ({ body }) => {
    await opened;
    return { text: body.includes('player X') ? '0' : '1' };
  });
  onTestFinished(model.stop);
  const paid = { kind: 'api', provider: 'openai-compatible', model: 'paid', base_url: model.url };
  const box = await sandboxWith(
    { agents: { paid: { ...paid, api_key_env: KEY_VARIABLE, concurrency: CALLS } } },
    env,
  );
  const up = startJob(box, [...command, WITHOUT]);
  await up.says('Agora is ready');
  const arena = new Arena(box.url);
  const ids = await Promise.all(
    Array.from({ length: CALLS }, () => arena.start('paid', 'paid', { opening: OPENING })),
  );
  await expect.poll(() => model.calls.length).toBe(CALLS);
  const running = () => readStatus(box.home).processes.map(({ name }) => name);
  return {
    box,
    up,
    running,
    answer: () => gate.emit('open'),
    /** The calls made by the time of the stop, and by the time that a new stack has finished the matches. */
    async countCalls() {
      expect(running()).toEqual([]);
      const atStop = model.calls.length;
      gate.emit('open');
      await box.up(WITHOUT).ready();
      await Promise.all(ids.map((id) => arena.watch(id)));
      return { atStop, atEnd: model.calls.length };
    },
  };
}

const EACH_ONCE = { atStop: CALLS, atEnd: 2 * CALLS };
const FIRST_TWICE = { atStop: CALLS, atEnd: 3 * CALLS };

describe('stopping in mid-call', { timeout: 180_000 }, () => {
  test('Ctrl-C on `npm start` keeps the stack up until the answers are stored, whatever else asks it to stop', async () => {
    const { box, up, running, answer, countCalls } = await midCall(NPM_START);
    const before = running();
    up.signal('SIGINT');
    await up.says(WAITING);
    for (const signal of ['SIGTERM', 'SIGHUP']) process.kill(readStatus(box.home).supervisor_pid!, signal);
    // The reminder comes later than a service that does not stop is killed.
    await expect.poll(() => up.output().split(WAITING), { timeout: 90_000 }).toHaveLength(3);
    expect(running()).toEqual(before);
    answer();
    expect(await up.exited).toBe(0);
    expect(await countCalls()).toEqual(EACH_ONCE);
  });

  test('`down` says what a detached stack waits for, and Ctrl-C on it cuts nothing', async () => {
    const { box, answer, countCalls } = await midCall([...AGORA, 'up', '--detach']);
    const left = startJob(box, [...AGORA, 'down']);
    await left.says(WAITING);
    left.signal('SIGINT');
    expect(await left.exited).toBe(130);
    expect(left.output()).toContain('Agora goes on stopping by itself.');

    const down = startJob(box, ['sh', '-c', '"$@" >result.json', 'sh', ...AGORA, 'down', '--json']);
    await down.says(WAITING);
    answer();
    expect(await down.exited).toBe(0);
    expect(JSON.parse(readFileSync(join(box.dir, 'result.json'), 'utf8'))).toEqual({ stopped: true });
    expect(await countCalls()).toEqual(EACH_ONCE);
  });

  test('a second Ctrl-C cuts the calls short', async () => {
    const { up, countCalls } = await midCall([...AGORA, 'up']);
    up.signal('SIGINT');
    await up.says('A second Ctrl-C, or `agora down --force`, cuts the calls short.');
    up.signal('SIGINT');
    expect(await up.exited).toBe(0);
    expect(up.output()).toContain('Cutting short, to be called again: paid in match');
    expect(await countCalls()).toEqual(FIRST_TWICE);
  });

  test.each([
    ['`down --force`', ['--force'], {}],
    ['AGORA_DRAIN_MS', [], { AGORA_DRAIN_MS: '100' }],
  ])('%s cuts them short too', async (_, flags, env) => {
    const { box, up, running } = await midCall([...AGORA, 'up'], env);
    expect(await box.agora('down', ...flags)).toMatchObject({ exitCode: 0, stdout: 'Agora has stopped.' });
    expect(await up.exited).toBe(0);
    expect(up.output()).toContain('Cutting short, to be called again: paid in match');
    expect(running()).toEqual([]);
  });

  test("Ctrl-C finishes the call of an `api` agent's turn, and starts no other", async () => {
    expect(await interruptMission('api')).toMatchObject({
      callsAtStop: 1,
      callsAtEnd: 2,
      mission: { modelCalls: 2, caveats: [] },
    });
  });
});

test('`down` stops an idle stack with no word of waiting, also one that Ctrl-Z has suspended', async () => {
  const box = await sandboxWith({});
  const up = startJob(box, [...AGORA, 'up', WITHOUT]);
  await up.says('Agora is ready');
  up.signal('SIGSTOP');
  expect(await box.agora('down')).toMatchObject({ exitCode: 0, stdout: 'Agora has stopped.' });
  expect(await up.exited).toBe(0);
  expect(up.output()).toMatch(/Stopping\.\.\.\n$/);
});
