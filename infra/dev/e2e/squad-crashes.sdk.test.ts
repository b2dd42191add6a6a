import { expect, test } from 'vitest';
import type { MissionView } from '#contracts';
import { GATE, type RunningMission, SquadHarness, USD_PER_CALL, until } from '#harness/squads';
import { callTool, type ScriptedCall, type Speech, type View } from '../../cli/demo/scripted-model.ts';
import { familyOf } from '../../stack/process/family.ts';
import { identify, isRunning } from '../../stack/process/identity.js';

const harness = new SquadHarness();

const SPECIALISTS = ['analyst', 'writer'];
const BRIEFING = 'Mind the header.';
const PROGRESS = 'I am half way.';
const EDITED = 'name,score\nada,3\nTHE END\n';
const INPUT = { file_path: 'input.csv' };

/** One reply. Its caller is killed at the gate, when the other effects are recorded and the reply is not settled. */
const UP_TO_THE_GATE: ScriptedCall[] = [
  { name: 'Edit', input: { ...INPUT, old_string: 'THE END', new_string: 'ada,3\nTHE END' } },
  { name: 'sendMessage', input: { to: 'user', content: PROGRESS } },
  { name: GATE },
];

function direct(view: View, isVictim: boolean): Speech {
  const taskIds = view.resultsOf('createTask').map(({ json }) => json.taskId);
  if (taskIds.length === 0) {
    return { calls: SPECIALISTS.map((title) => ({ name: 'createTask', input: { title, description: '' } })) };
  }
  if (!view.hasCalled('spawnSpecialist')) {
    const spawns = SPECIALISTS.map((type, index) => ({
      name: 'spawnSpecialist',
      input: { type, taskId: taskIds[index] },
    }));
    const briefing = { name: 'sendMessage', input: { to: 'analyst-1', content: BRIEFING } };
    return { calls: [...spawns, ...(isVictim ? UP_TO_THE_GATE : [briefing])] };
  }
  if (view.mail.filter(({ subject }) => subject === 'result').length < SPECIALISTS.length) {
    return callTool('waitForMail');
  }
  if (!view.hasCalled('getTask')) {
    const gathering = taskIds.map((taskId) => ({ name: 'getTask', input: { taskId } }));
    return { calls: [...gathering, { name: 'Read', input: INPUT }] };
  }
  const results = view.resultsOf('getTask').map(({ json }) => json.result);
  return callTool('completeMission', { result: results.join('\n') });
}

function work(view: View, isVictim: boolean): Speech {
  if (isVictim && !view.hasCalled('Edit')) {
    const briefing = view.mail.find(({ subject }) => subject === 'status');
    if (!briefing) return callTool('waitForMail');
    return { calls: [{ name: 'readMessage', input: { messageId: briefing.messageId } }, ...UP_TO_THE_GATE] };
  }
  if (isVictim && !view.hasCalled('Read')) return callTool('Read', INPUT);
  return callTool('completeTask', { taskId: view.tasks[0]?.taskId, result: `Output of the ${view.role}` });
}

async function killWholeStack(): Promise<void> {
  const { supervisor_pid, processes } = harness.stack.status();
  expect(processes.map(({ name }) => name).sort()).toEqual([
    'gateway',
    'mongodb',
    'nats',
    'squad-coordinator',
  ]);
  const doomed = [supervisor_pid ?? Number.NaN, ...processes.map(({ pid }) => pid)];
  const identities = doomed.flatMap((pid) => identify(pid) ?? []);
  // Frozen first, so that none has the time to notice another's death and stop in good order.
  for (const pid of doomed) process.kill(pid, 'SIGSTOP');
  await harness.stack.killRunners();
  for (const pid of doomed) process.kill(pid, 'SIGKILL');
  await until(() => !identities.some(isRunning));
}

/** On a busy machine a lease can run out in the middle of a call. The mission then owns up to that call. */
function expectEachCallCountedOnce(
  { modelCalls, spentUsd, caveats }: MissionView,
  { model }: RunningMission,
): void {
  const cutOff = Number(/(\d+) model calls? \w+ cut off/.exec(caveats.join())?.[1] ?? 0);
  expect(modelCalls).toBeLessThanOrEqual(model.calls.length);
  expect(modelCalls).toBeGreaterThanOrEqual(model.calls.length - cutOff);
  expect(spentUsd).toBeCloseTo(modelCalls * USD_PER_CALL, 6);
}

test.each([
  { killed: 'the runner of a Specialist', engine: 'sdk', victim: 'analyst' },
  { killed: 'the runner of the Director', engine: 'sdk', victim: 'director' },
  { killed: 'the runner of an api model', engine: 'api', victim: 'analyst' },
  { killed: 'the whole stack', engine: 'sdk', victim: 'analyst' },
] as const)(
  'a mission completes, with no effect repeated, after SIGKILL of $killed',
  { timeout: 180_000 },
  async ({ killed, engine, victim }) => {
    let gateCalls = 0;
    const started = await harness.start({
      engine,
      files: { 'input.csv': 'name,score\nTHE END\n' },
      script: (view) => (view.role === 'director' ? direct : work)(view, view.role === victim),
      async atGate() {
        if (++gateCalls === 1) await new Promise(() => {});
      },
    });
    const { first, model } = started;

    // No call is under way, so that what the model answered is exactly what must be paid for.
    await until(() => gateCalls > 0);
    await until(async () => {
      const others = (await started.read()).agents.filter(({ name }) => !name.startsWith(victim));
      return others.every(({ status, runnerId }) => runnerId === null && status !== 'idle');
    });
    expect(await started.file('input.csv')).toBe(EDITED);
    const family = familyOf(first.pid).flatMap(({ pid }) => identify(pid) ?? []);
    await (killed === 'the whole stack' ? killWholeStack() : first.kill());
    const callsBefore = model.calls.length;

    if (engine === 'sdk') expect(family.length).toBeGreaterThan(2);
    await expect.poll(() => family.filter(isRunning)).toEqual([]);

    if (killed === 'the whole stack') await harness.stack.start();
    const second = await started.startRunner();
    const mission = await started.settled();
    expect(mission).toMatchObject({
      status: 'completed',
      result: 'Output of the analyst\nOutput of the writer',
    });

    const callsAfter = model.calls.slice(callsBefore);
    expect(new Set(callsAfter.map((call) => harness.stack.callerOf(call)))).toEqual(new Set([second]));
    expect(second.pid).not.toBe(first.pid);
    expect(second.home).not.toBe(first.home);

    const resumed = callsAfter.filter(({ role }) => role === victim);
    expect(resumed[0]?.newText).toContain('Resuming from checkpoint');
    expect(resumed[0]?.lastResult()?.text).toContain('The call may have run, and it was not repeated.');
    expect(gateCalls).toBe(1);
    expect(resumed.at(-1)?.lastResult('Read')?.text).toMatch(/name,score\s+2\s+ada,3\s+3\s+THE END/);
    if (victim === 'analyst') {
      // Mail that it read in the lost turn is announced again or, if the answer was not stored yet, read again.
      expect(resumed[0]?.lastResult('readMessage')?.json.content).toBe(BRIEFING);
      const isAnnounced = /\[MAIL\] From: director .*Mind the header/.test(resumed[0]?.newText ?? '');
      const reads = (await started.activity()).filter((line) => line === 'tool: Read mail from director');
      expect(reads.length + Number(isAnnounced)).toBeGreaterThanOrEqual(2);
    }

    expect(await started.file('input.csv')).toBe(EDITED);
    expect((await started.mail()).filter((content) => content === PROGRESS)).toHaveLength(1);
    expect(mission.agents.map(({ name }) => name)).toEqual(['director', 'analyst-1', 'writer-1']);
    expectEachCallCountedOnce(mission, started);
  },
);
