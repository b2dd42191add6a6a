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

test('Postgres and history are left out together', () => {
  expect(partsWithout('postgres')).not.toContain('history');
  expect(partsWithout('postgres')).not.toContain('a2a-gateway');
  expect(partsWithout('history')).toEqual(partsWithout('postgres'));
  expect(partsWithout('a2a-gateway')).toContain('postgres');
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
