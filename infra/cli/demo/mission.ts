/** The demo's mission: it is narrated like any other, and half way through, the researcher's runner is killed. */
import { MongoClient } from 'mongodb';
import { missionCreatedSchema } from '#contracts';
import { aborted, onAbort, pause } from '#kit';
import { commandClient } from '../api/command-client.ts';
import { followMission, readMission } from '../api/missions.ts';
import { Hints } from '../squad/hints.ts';
import { statusText } from '../squad/mission-text.ts';
import { lineText, Narrator } from '../squad/narration.ts';
import { inert, inertLines, jsonText, paint } from '../terminal/text.ts';
import type { PrivateRunner, PrivateStack } from './private-stack.ts';
import { GOAL, MATCHES_CSV } from './scouting.ts';
import { type Reply, startScriptedModel, type View } from './scripted-model.ts';
import { scriptedRoles } from './scripted-roles.ts';
import { isHalfWay, squadScript } from './squad-script.ts';

const POLL_MS = 50;
/** The mission starts after this many times `thinkMs`, so that the viewer can open the dashboard first. */
const START_DELAY_FACTOR = 3;

/** Runs the mission on a stack that is installed but not yet started. Throws unless the mission completes. */
export async function runDemoMission(stack: PrivateStack, thinkMs: number, over: AbortSignal): Promise<void> {
  const api = commandClient(stack.url);
  /** The runner to kill. Its model call is left unanswered, so that it dies in the middle of a task. */
  let victim: PrivateRunner | undefined;
  let phase: 'before_kill' | 'killed' | 'resumed' = 'before_kill';
  let narratedSeq = 0;

  async function answer(view: View): Promise<Reply> {
    if (isHalfWay(view) && phase === 'before_kill') {
      victim = stack.callerOf(view);
      await aborted(view.signal);
    } else if (isHalfWay(view) && phase === 'killed') {
      phase = 'resumed';
      announce(`${nameOf(stack.callerOf(view))} has taken over the researcher.`);
    }
    await pause(thinkMs, view.signal);
    return squadScript(view);
  }

  async function narrate(missionId: string): Promise<void> {
    const narrator = new Narrator(new Hints(process.env, { url: stack.url }));
    const following = { signal: over, onConnection: (): void => {} };
    for await (const event of followMission(api, missionId, 0, following)) {
      for (const line of narrator.tell(event)) console.log(lineText(line));
      narratedSeq = event.data.seq;
      if (event.type !== 'agora.squad.mission_changed') continue;
      const { status, pause: paused } = event.data.mission;
      if (status === 'completed') return;
      if (status !== 'running') throw new Error(inert(`The mission is ${status}. ${paused?.detail ?? ''}`));
    }
    throw new Error('The mission did not complete.');
  }

  async function killResearcher(missionId: string): Promise<void> {
    while (!victim || !(await isReadyForKill(missionId))) {
      await pause(POLL_MS, over);
      over.throwIfAborted();
    }
    await pause(thinkMs, over);
    announce(`Killing the researcher's runner in mid-task: SIGKILL to ${nameOf(victim)}.`);
    phase = 'killed';
    await victim.kill();
    const checkpoint = await readManualCheckpoint(stack.status().mongodb_url ?? '');
    console.log(`It is dead. This is in MongoDB's "checkpoints" collection:\n${jsonText(checkpoint)}`);
    announce('Nobody restarts anything. When its lease runs out, the other runner takes the agent.');
  }

  /** True once the other agents are waiting and every event is printed, so that the kill hits only one agent. */
  async function isReadyForKill(missionId: string): Promise<boolean> {
    const { agents, lastSeq } = await readMission(api, missionId);
    const others = agents.filter(({ specialization }) => specialization !== 'researcher');
    return others.every(({ status }) => status === 'waiting') && narratedSeq >= lastSeq;
  }

  const model = await startScriptedModel(answer);
  onAbort(over, () => void model.stop());
  const config = scriptedRoles('sdk', model.url);
  await stack.start();
  await Promise.all([stack.startRunner(config), stack.startRunner(config)]);
  console.log(`\nDashboard        ${stack.url}/missions`);
  console.log(`MongoDB Compass  ${stack.status().mongodb_url}`);
  console.log(`\n${paint('bold', GOAL)}\n`);
  await pause(START_DELAY_FACTOR * thinkMs, over);
  const request = { goal: GOAL, files: { 'matches.csv': MATCHES_CSV } };
  const { missionId } = await api.create('/api/missions', request, missionCreatedSchema);
  await Promise.all([narrate(missionId), killResearcher(missionId)]);
  const mission = await readMission(api, missionId);
  console.log(`\n${statusText(mission)}\n\n${inertLines(mission.result ?? '').trimEnd()}`);
}

function announce(text: string): void {
  console.log(`\n${paint('yellow', `>>> ${text}`)}\n`);
}

function nameOf({ label, pid }: PrivateRunner): string {
  return `${label} (pid ${pid})`;
}

async function readManualCheckpoint(mongodbUrl: string): Promise<object | null> {
  const client = new MongoClient(mongodbUrl);
  const checkpoints = client.db().collection('checkpoints');
  return checkpoints.findOne({ automatic: false }).finally(() => client.close());
}
