import { expect, test } from 'vitest';
import { interruptMission } from './testing/stopping.ts';

test("Ctrl-C finishes the call of an Agent SDK's turn, and starts no other", {
  timeout: 180_000,
}, async () => {
  expect(await interruptMission('sdk')).toMatchObject({
    callsAtStop: 1,
    callsAtEnd: 2,
    mission: { modelCalls: 2, caveats: [] },
  });
});
