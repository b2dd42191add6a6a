import { describe } from 'vitest';
import { describeFailures } from './failures.ts';
import { type DriverSetup, SquadHarness } from './harness.ts';
import { describeLimits } from './limits.ts';
import { describeMcp } from './mcp.ts';
import { describeMemory } from './memory.ts';
import { describeWork } from './work.ts';

export { type DriverSetup, PRICE, SquadHarness } from './harness.ts';

/** What a squad does whichever driver runs its agents. The harness is returned for tests of that driver alone. */
export function describeSquadBehaviour(
  setup: DriverSetup,
  includes = (_part: string): boolean => true,
): SquadHarness {
  const harness = new SquadHarness(setup);
  if (includes('work')) describe('work', () => describeWork(harness));
  if (includes('limits')) describe('limits', () => describeLimits(harness));
  if (includes('memory')) describe('memory', () => describeMemory(harness, setup.callsPerLongTurn));
  if (includes('failures')) describe('failures', () => describeFailures(harness));
  if (includes('mcp')) describe('mcp', () => describeMcp(harness));
  return harness;
}
