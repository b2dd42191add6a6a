import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Mirror } from './mirror.ts';
import { Watchdog } from './watchdog.ts';

test('a tool may run only once the call to it is durable', async () => {
  let finishStoring = (): void => {};
  const append = () => new Promise<void>((resolve) => (finishStoring = resolve));
  const watchdog = new Watchdog(new AbortController().signal);
  const mirror = new Mirror({ sessionId: 's', entries: [], append }, watchdog, 'stop');
  let mayRun = false;
  const held = mirror.holds('toolu_1').then(() => (mayRun = true));

  const content = [{ type: 'tool_use', id: 'toolu_1', name: 'Write' }];
  await mirror.append({}, [{ type: 'assistant', uuid: 'u', message: { content } }]);
  await setImmediate();
  expect(mayRun).toBe(false);
  finishStoring();
  expect(await held).toBe(true);
});
