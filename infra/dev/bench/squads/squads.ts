import { z } from 'zod';
import { aborted, pause } from '#kit';
import { missionRoute, readMission } from '../../../cli/api/missions.ts';
import { callTool, type Speech, type View } from '../../../cli/demo/scripted-model.ts';
import { familyOf } from '../../../stack/process/family.ts';
import { rounded } from '../measure/figures.ts';
import { until } from '../measure/with-stack.ts';
import { type Harness, startMission, withHarness } from './harness.ts';
import { benchWake } from './wake.ts';

const KILLS = 3;
const TARGET_RECOVERY_SECONDS = 15;
const MISSIONS = 100;
const SPECIALISTS_PER_MISSION = 9;
const WATCH_MS = 10_000;
const MB = 1e6;

/** Measures agents' wake-up time, recovery from a killed runner, and idle cost. False if a target is missed. */
export function benchSquads(): Promise<boolean> {
  return withHarness(async (harness) => {
    const verdicts: boolean[] = [];
    for (const measure of [benchWake, benchRecovery, benchWaiting]) {
      verdicts.push(await measure(harness));
      await harness.stack.killRunners();
    }
    return verdicts.every(Boolean);
  });
}

/** Times recovery from a killed runner. The kill comes as a turn starts, the worst case, since the lease is new. */
async function benchRecovery(harness: Harness): Promise<boolean> {
  const calls: { view: View; at: number }[] = [];
  harness.script = async (view) => {
    calls.push({ view, at: performance.now() });
    await aborted(view.signal);
    return {};
  };
  await harness.startRunner();
  const seconds: number[] = [];
  for (let kill = 0; kill < KILLS; kill++) {
    await harness.startRunner();
    calls.length = 0;
    const { missionId } = await startMission(harness);
    const { view } = await until('the first model call', () => calls[0]);
    const killedAt = performance.now();
    await harness.stack.callerOf(view).kill();
    seconds.push(((await until('the next model call', () => calls[1])).at - killedAt) / 1000);
    await harness.api.post(`${missionRoute(missionId)}/cancel`, {}, z.unknown());
  }
  console.table([
    {
      'killed runners': KILLS,
      'fastest s to the next call': rounded(Math.min(...seconds)),
      'slowest s': rounded(Math.max(...seconds)),
      'target s': TARGET_RECOVERY_SECONDS,
    },
  ]);
  return Math.max(...seconds) <= TARGET_RECOVERY_SECONDS;
}

/** Measures the cost of idle agents: Directors that wait for the user, and their Specialists that wait for mail. */
async function benchWaiting(harness: Harness): Promise<boolean> {
  harness.script = (view) => (view.role === 'director' ? spawnAndAsk(view) : callTool('waitForMail'));
  const runner = await harness.startRunner();
  const coordinator = harness.stack.status().processes.find(({ name }) => name === 'squad-coordinator');
  const megabytesOf = (pid = Number.NaN): number => Math.round((familyOf(pid)[0]?.residentBytes ?? 0) / MB);
  const watch = async (agents: number): Promise<Record<string, number>> => {
    const callsBefore = harness.model.calls.length;
    await pause(WATCH_MS);
    return {
      'waiting agents': agents,
      "runner's child processes": familyOf(runner.pid).length - 1,
      [`model calls in ${WATCH_MS / 1000} s`]: harness.model.calls.length - callsBefore,
      'runner MB': megabytesOf(runner.pid),
      'coordinator MB': megabytesOf(coordinator?.pid),
    };
  };

  // The baseline has one mission, so that the runner has already loaded all its code.
  let agents = await addWaitingSquad(harness);
  const before = await watch(agents);
  for (let mission = 1; mission < MISSIONS; mission++) agents += await addWaitingSquad(harness);
  const callsBefore = harness.model.calls.length;
  console.table([before, await watch(agents)]);
  return familyOf(runner.pid).length === 1 && harness.model.calls.length === callsBefore;
}

/** Starts a mission, waits until all its agents are waiting, and returns their number. */
async function addWaitingSquad(harness: Harness): Promise<number> {
  const { missionId } = await startMission(harness);
  return until('a squad to wait', async () => {
    const { agents } = await readMission(harness.api, missionId);
    const isWhole = agents.length > SPECIALISTS_PER_MISSION;
    return isWhole && agents.every(({ status }) => status === 'waiting') && agents.length;
  });
}

function spawnAndAsk(view: View): Speech {
  const tasks = view.resultsOf('createTask');
  if (tasks.length === 0) {
    const creation = { name: 'createTask', input: { title: 'Stand by', description: 'Wait for mail.' } };
    return { calls: Array.from({ length: SPECIALISTS_PER_MISSION }, () => creation) };
  }
  const spawns = tasks.map(({ json }) => ({
    name: 'spawnSpecialist',
    input: { type: 'general', taskId: json.taskId },
  }));
  return { calls: [...spawns, { name: 'askUser', input: { question: 'Shall they begin?' } }] };
}
