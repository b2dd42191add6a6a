import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Result, type TaskStatus, taskStatusSchema } from '#contracts';
import { emptySquad } from '../store/load.ts';
import { addAgent } from './agents.ts';
import { newMission } from './missions.ts';
import { schedule } from './schedule.ts';
import type { Squad } from './squad.ts';
import { blockersOf, dependentsOf } from './task-graph.ts';
import { assignTask, changeStatus, createTask, rewriteTask } from './tasks.ts';

function newSquad(): Squad {
  const mission = newMission({ missionId: 'm', goal: 'g', owner: null, ordinal: 1, limits: {} }, new Date(0));
  const squad = emptySquad(mission);
  addAgent(squad, { agentId: 'd', role: 'director', parentId: null });
  addAgent(squad, { agentId: 's', role: 'general', parentId: 'd' });
  return squad;
}

const ALLOWED = [
  'pending>cancelled',
  'assigned>in_progress',
  'assigned>failed',
  'assigned>cancelled',
  'in_progress>completed',
  'in_progress>failed',
  'in_progress>cancelled',
  'failed>cancelled',
];

test('the state machine allows these changes of status and no other', () => {
  const statuses = taskStatusSchema.options;
  const allowed = statuses.flatMap((from) =>
    statuses.flatMap((status) => {
      const squad = newSquad();
      const task = createTask(squad, null, 't', { title: 't', description: '' });
      return task.ok && changeStatus(squad, null, Object.assign(task.value, { status: from }), { status }).ok
        ? `${from}>${status}`
        : [];
    }),
  );
  expect(allowed).toEqual(ALLOWED);
});

const place = fc.nat(3);
const command = fc.record({
  kind: fc.constantFrom('create', 'assign', 'status', 'status', 'status', 'rewrite'),
  task: place,
  dependsOn: fc.array(place, { maxLength: 2 }),
  status: fc.constantFrom<TaskStatus>(
    'in_progress',
    'completed',
    'in_progress',
    'completed',
    'failed',
    'cancelled',
  ),
});

test('whatever is done, there is no cycle, nothing runs ahead of its inputs, and a refusal changes nothing', () => {
  fc.assert(
    fc.property(fc.array(command, { minLength: 30, maxLength: 60 }), (commands) => {
      const squad = newSquad();
      const [director, specialist] = squad.agents;
      if (!director || !specialist) throw new Error('The squad lacks its agents.');
      for (const { kind, status, ...given } of commands) {
        const task = squad.tasks[given.task];
        const dependsOn = given.dependsOn.map(String);
        const before = JSON.stringify(squad.tasks);
        let result: Result<unknown>;
        if (kind === 'create' || !task) {
          result = createTask(squad, director, String(squad.tasks.length), {
            title: 't',
            description: '',
            dependsOn,
          });
        } else if (kind === 'assign') result = assignTask(squad, director, task, specialist);
        else if (kind === 'status') result = changeStatus(squad, null, task, { status, result: 'r' });
        else result = rewriteTask(squad, director, task, { taskId: task.taskId, dependsOn });

        if (!result.ok) expect(JSON.stringify(squad.tasks)).toBe(before);
        schedule(squad, 1000);
        const faulty = squad.tasks.filter(
          (each) =>
            dependentsOf(squad, each).has(each) ||
            (['in_progress', 'completed'].includes(each.status) && blockersOf(squad, each).length > 0),
        );
        expect(faulty).toEqual([]);
      }
    }),
    { seed: 5, numRuns: 100 },
  );
});
