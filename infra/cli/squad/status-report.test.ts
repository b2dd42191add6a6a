import { expect, test } from 'vitest';
import { DEFAULT_LIMITS, type MissionView, type RoleOffer } from '#contracts';
import { Hints } from './hints.ts';
import { statusReportOf } from './status-report.ts';

const ROLES = [{ role: 'director', problem: 'A_KEY is not set.' }] as RoleOffer[];

function waitsOf(director: object, mission: object = {}) {
  const view = {
    missionId: 'm',
    status: 'running',
    limits: DEFAULT_LIMITS,
    spentUsd: 5,
    tokensUsed: 0,
    questions: [],
    tasks: [{ taskId: 't', title: 'Plan' }],
    agents: [{ agentId: 'd', name: 'director', type: 'director', ...director }],
    ...mission,
  } as unknown as MissionView;
  return statusReportOf(view, ROLES, [], new Hints()).waitsFor.map((wait) => Object.values(wait).join(' | '));
}

test.each([
  [{ status: 'working', taskId: 't' }, {}, /^agent .*at work on: Plan/],
  [{ status: 'idle' }, {}, /^runner .*A_KEY is not set/],
  [
    { status: 'idle', delay: { until: '06:00', reason: 'Usage limit.' } },
    {},
    /^provider .*06:00. Usage limit/,
  ],
  [{ status: 'idle', parked: true }, {}, /^you .*agora director --resume=d$/],
  [{ status: 'waiting' }, {}, /^you .*agora mission task m/],
  [
    { status: 'idle' },
    { status: 'paused', pause: { reason: 'maxBudgetUsd', detail: '' } },
    /^you .*--max-budget-usd 10$/,
  ],
])('with the Director %j and the mission %j, it waits for %s', (director, mission, wait) => {
  expect(waitsOf(director, mission)).toEqual([expect.stringMatching(wait)]);
});

test('an ended mission waits for nothing', () => {
  expect(waitsOf({ status: 'idle' }, { status: 'cancelled' })).toEqual([]);
});
