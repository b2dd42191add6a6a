/** The demo's mission: it is narrated as any other, and half way its researcher's runner is killed. */
import { MongoClient } from 'mongodb';
import { type ApiClient, missionCreatedSchema } from '#contracts';
import { aborted, pause } from '#kit';
import { commandClient } from '../api/command-client.ts';
import { followMission, readMission } from '../api/missions.ts';
import { Hints } from '../squad/hints.ts';
import { statusText } from '../squad/mission-text.ts';
import { lineText, Narrator } from '../squad/narration.ts';
import { inert, inertLines, jsonText, paint } from '../terminal/text.ts';
import type { PrivateRunner, PrivateStack } from './private-stack.ts';
import { GOAL, MATCHES_CSV } from './scouting.ts';
import { type Reply, type ScriptedModel, startScriptedModel, type View } from './scripted-model.ts';
import { isHalfWay, squadScript } from './squad-script.ts';

const LOOK_EVERY_MS = 50;
/** Time to open the dashboard, as a multiple of the time to think. */
const OPENING_BEATS = 3;

export class Performance {
  readonly #stack: PrivateStack;
  readonly #api: ApiClient;
  readonly #thinkMs: number;
  readonly #over: AbortSignal;
  #model: ScriptedModel | null = null;
  /** The runner whose model call is being held, so that the kill finds it in mid-task. */
  #victim: PrivateRunner | null = null;
  #stage: 'before_kill' | 'killed' | 'resumed' = 'before_kill';
  #narratedSeq = 0;

  constructor(stack: PrivateStack, thinkMs: number, over: AbortSignal) {
    this.#stack = stack;
    this.#api = commandClient(stack.url);
    this.#thinkMs = thinkMs;
    this.#over = over;
  }

  /** Gives its address. */
  async startModel(): Promise<string> {
    this.#model = await startScriptedModel((view) => this.#answer(view));
    return this.#model.url;
  }

  /** Throws unless the mission completes. */
  async run(): Promise<void> {
    console.log(`\nDashboard        ${this.#stack.url}/missions`);
    console.log(`MongoDB Compass  ${this.#stack.status().mongodb_url}`);
    console.log(`\n${paint('bold', GOAL)}\n`);
    await pause(OPENING_BEATS * this.#thinkMs, this.#over);
    const request = { goal: GOAL, files: { 'matches.csv': MATCHES_CSV } };
    const { missionId } = await this.#api.create('/api/missions', request, missionCreatedSchema);
    await Promise.all([this.#narrate(missionId), this.#killResearcher(missionId)]);
    const mission = await readMission(this.#api, missionId);
    console.log(`\n${statusText(mission)}\n\n${inertLines(mission.result ?? '').trimEnd()}`);
  }

  async close(): Promise<void> {
    await this.#model?.stop();
  }

  async #answer(view: View): Promise<Reply> {
    if (isHalfWay(view) && this.#stage === 'before_kill') {
      this.#victim = this.#stack.callerOf(view);
      await aborted(view.signal);
    } else if (isHalfWay(view) && this.#stage === 'killed') {
      this.#stage = 'resumed';
      announce(`${nameOf(this.#stack.callerOf(view))} has taken over the researcher.`);
    }
    await pause(this.#thinkMs, view.signal);
    return squadScript(view);
  }

  async #narrate(missionId: string): Promise<void> {
    const narrator = new Narrator(new Hints(process.env, { url: this.#stack.url }));
    const following = { signal: this.#over, onConnection: (): void => {} };
    for await (const event of followMission(this.#api, missionId, 0, following)) {
      for (const line of narrator.tell(event)) console.log(lineText(line));
      this.#narratedSeq = event.data.seq;
      if (event.type !== 'agora.squad.mission_changed') continue;
      const { status, pause: paused } = event.data.mission;
      if (status === 'completed') return;
      if (status !== 'running') throw new Error(inert(`The mission is ${status}. ${paused?.detail ?? ''}`));
    }
    throw new Error('The mission did not complete.');
  }

  async #killResearcher(missionId: string): Promise<void> {
    while (!(await this.#isReadyForKill(missionId))) {
      await pause(LOOK_EVERY_MS, this.#over);
      this.#over.throwIfAborted();
    }
    await pause(this.#thinkMs, this.#over);
    const victim = this.#victim as PrivateRunner;
    announce(`Killing the researcher's runner in mid-task: SIGKILL to ${nameOf(victim)}.`);
    this.#stage = 'killed';
    await victim.kill();
    const checkpoint = await ownCheckpoint(this.#stack.status().mongodb_url ?? '');
    console.log(`It is dead. This is in MongoDB's "checkpoints" collection:\n${jsonText(checkpoint)}`);
    announce('Nobody restarts anything. When its lease runs out, the other runner takes the agent.');
  }

  /** The others wait and all is told, so that the kill hits one agent, and comes in its place in the story. */
  async #isReadyForKill(missionId: string): Promise<boolean> {
    if (!this.#victim) return false;
    const { agents, lastSeq } = await readMission(this.#api, missionId);
    const others = agents.filter(({ specialization }) => specialization !== 'researcher');
    return others.every(({ status }) => status === 'waiting') && this.#narratedSeq >= lastSeq;
  }
}

function announce(text: string): void {
  console.log(`\n${paint('yellow', `>>> ${text}`)}\n`);
}

function nameOf({ label, pid }: PrivateRunner): string {
  return `${label} (pid ${pid})`;
}

async function ownCheckpoint(mongodbUrl: string): Promise<object | null> {
  const client = new MongoClient(mongodbUrl);
  try {
    return await client.db().collection('checkpoints').findOne({ automatic: false });
  } finally {
    await client.close();
  }
}
