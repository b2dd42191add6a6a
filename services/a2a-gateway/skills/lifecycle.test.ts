import { expect, onTestFinished, test, vi } from 'vitest';
import { accept, overLimit, refuse } from '#contracts';
import { setUpNats } from '#harness/bus';
import { runForTest } from '#harness/services';
import { BRIEF_RETRY_MS } from '#kit';
import { gameEngine } from '../../game-engine/app.ts';
import type { Report } from '../skill.ts';
import { startWork } from './lifecycle.ts';
import type { Run } from './run.ts';

const nats = setUpNats();

function newRun() {
  const { signal } = new AbortController();
  const task = {
    memory: null as unknown,
    lost: signal,
    report: async ({ memory }: Report) => void Object.assign(task, { memory }),
  };
  return { bus: nats.bus, task, stop: signal } as Run;
}

/** Each call makes it seem that the brief wait is over. */
function hurry() {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  return () => vi.setSystemTime(Date.now() + BRIEF_RETRY_MS);
}

test('work is not asked of a service that is away, so a task that fails leaves nothing running', async () => {
  const start = vi.fn(async () => accept('begun'));
  const ticking = setInterval(hurry(), 50);
  const outcome = await startWork(newRun(), 'game-engine', start).finally(() => clearInterval(ticking));
  expect(outcome).toEqual(refuse(503, 'The game-engine service is not running.'));
  expect(start).not.toHaveBeenCalled();
});

test('work that was once asked for is asked for until there is an answer, by a later run too', async () => {
  const engine = await runForTest(gameEngine, { NATS_URL: nats.serviceUrl, AGORA_LOG_LEVEL: 'silent' });
  await expect.poll(engine.check).toBeNull();
  const run = newRun();
  const full = overLimit('matches', 'Too many.');
  expect(await startWork(run, 'game-engine', async () => full)).toEqual(full);
  await engine.stop();

  const skip = hurry();
  let tries = 0;
  const start = async () => {
    skip();
    return ++tries < 4 ? refuse(503, 'It did not answer in time.') : accept('begun');
  };
  expect(await startWork(run, 'game-engine', start)).toEqual(accept('begun'));
});
