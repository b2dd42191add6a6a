import { expect, test } from 'vitest';
import { HUMAN, type RosterEntry, type StoredKey } from '#contracts';
import { matchReservation } from './budget.ts';

test("a reasoning model's call that is cut off is charged for its reasoning too", () => {
  const key = { budget_usd: 5, spent_usd: 0, paid_agents: true, holds: [] } as unknown as StoredKey;
  const plain: RosterEntry = { ...HUMAN, kind: 'api', price: { input: 0, output: 10, call: 0 } };
  expect(matchReservation(key, { ...plain, reasoning: { effort: null } }, plain)).toMatchObject({
    value: { call_usd: { X: 0.2, O: 0.01 } },
  });
});
