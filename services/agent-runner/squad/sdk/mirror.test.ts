import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Halt } from './halt.ts';
import { Mirror } from './mirror.ts';

test('a tool may run only once the call to it is durable', async () => {
  let finishStoring = (): void => {};
  const append = () => new Promise<void>((resolve) => (finishStoring = resolve));
  const halt = new Halt(new AbortController().signal);
  const mirror = new Mirror({ sessionId: 's', entries: [], append }, halt, 'stop');
  let mayRun = false;
  const held = mirror.holds('toolu_1').then(() => (mayRun = true));

  const content = [{ type: 'tool_use', id: 'toolu_1', name: 'Write' }];
  await mirror.append({}, [{ type: 'assistant', uuid: 'u', message: { content } }]);
  await setImmediate();
  expect(mayRun).toBe(false);
  finishStoring();
  expect(await held).toBe(true);
});
