import { expect, test } from 'vitest';
import { SERVICE_NAMES } from '#contracts';
import { planStack } from './plan.ts';

function partsWithout(...without: string[]) {
  const { servers, replicas } = planStack({ runners: 1, without });
  return [...servers, ...replicas].map(({ name }) => name);
}

test('everything runs by default', () => {
  expect(partsWithout()).toEqual(['nats', 'postgres', 'mongodb', ...SERVICE_NAMES]);
});

test('a server and the only service that needs it are left out together', () => {
  expect(partsWithout('postgres')).not.toContain('history');
  expect(partsWithout('history')).toEqual(partsWithout('postgres'));
});

test.each([
  [0, []],
  [1, ['agent-runner']],
  [2, ['agent-runner-1', 'agent-runner-2']],
])('%i runners are labelled %j', (runners, labels) => {
  const { replicas } = planStack({ runners, without: [] });
  expect(replicas.filter(({ name }) => name === 'agent-runner').map(({ label }) => label)).toEqual(labels);
});

test.each(['nats', 'histroy'])('going without %s is refused, with the choices', (name) => {
  expect(() => partsWithout(name)).toThrow(/--without takes: .*history.*mongodb/);
});
