import { describe } from 'vitest';
import { describeLimits } from './limits.ts';
import { describeMcp } from './mcp.ts';
import { describeMemory } from './memory.ts';
import { type Rig, Stage } from './stage.ts';
import { describeTroubles } from './troubles.ts';
import { describeWork } from './work.ts';

export { PRICE, type Rig, Stage } from './stage.ts';

/** What a squad does whichever engine runs its agents. The stage is returned for tests of that engine alone. */
export function describeSquadBehaviour(rig: Rig, includes = (_part: string): boolean => true): Stage {
  const stage = new Stage(rig);
  if (includes('work')) describe('work', () => describeWork(stage));
  if (includes('limits')) describe('limits', () => describeLimits(stage));
  if (includes('memory')) describe('memory', () => describeMemory(stage, rig.callsPerLongTurn));
  if (includes('troubles')) describe('troubles', () => describeTroubles(stage));
  if (includes('mcp')) describe('mcp', () => describeMcp(stage));
  return stage;
}
