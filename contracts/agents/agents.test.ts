import { expect, test } from 'vitest';
import { type AgentOffer, type Announcement, rosterOf } from './agents.ts';

function runner(changed_at: string, offer: Partial<AgentOffer>): Announcement {
  const agent = {
    id: 'ada',
    config_id: 'a',
    kind: 'cli',
    model: null,
    description: '',
    timeout_ms: 1000,
    concurrency: null,
    price: null,
    has_price: false,
    configuration: {},
    problem: null,
  } as const;
  return {
    version: 1,
    runner_id: changed_at,
    changed_at,
    agents: [{ ...agent, ...offer }],
    retired: [],
    config_problem: null,
  };
}

test('one runner that can play an agent makes it available', () => {
  const [roster] = rosterOf([runner('2', { problem: 'Not logged in.' }), runner('1', {})]);
  expect(roster).toMatchObject({ available: true, runners: 1, problem: null });
});

test('an agent that no runner can play keeps its remedy', () => {
  expect(rosterOf([runner('1', { problem: 'Log in.' })])[0]).toMatchObject({
    available: false,
    runners: 0,
    problem: 'Log in.',
  });
});

test('where runners disagree, the latest definition is offered', () => {
  const [roster] = rosterOf([
    runner('1', {}),
    runner('3', { config_id: 'b' }),
    runner('2', { config_id: 'b' }),
  ]);
  expect(roster).toMatchObject({ config_id: 'b', runners: 2 });
});
