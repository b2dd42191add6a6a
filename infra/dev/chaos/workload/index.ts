/** A light, steady mix of all that the stack does. Each client does one thing after another until the last fault. */
import { HUMAN } from '#contracts';
import { messageOf, pause } from '#kit';
import { Random } from '../random.ts';
import { playOverA2a } from './a2a.ts';
import { PAID, SHELL_BOT } from './agents.ts';
import { chat } from './chat.ts';
import { Matches, startMarathon } from './matches.ts';
import { Missions } from './missions.ts';
import { poison } from './poison.ts';
import type { Scene } from './scene.ts';
import { runTournament } from './tournament.ts';

const BOTS = ['Ada', 'Bo', 'Cy'];
const BREATHER_MS = 300;
/** For matches that are over in a moment. */
const LONG_BREATHER_MS = 3000;
const WARM_CALLS = 6;
const MAX_WARM_UP_MS = 30_000;
const FAULTS_PER_PAIR = 10;
const A2A_CANCEL_AT_PLY = 4;

type Client = (scene: Scene) => Promise<void>;

export class Workload {
  readonly missions = new Missions();
  /** The clients that have not finished. */
  readonly busy = new Set<string>();

  /** Resolves once there is work under way. */
  async start(stage: Omit<Scene, 'random'>, seed: number, faultCount: number): Promise<void> {
    const sceneOf = (name: string): Scene => ({ ...stage, random: new Random(seed, name) });
    const marathon: Client = await startMarathon(sceneOf('marathon'));
    for (const [name, client] of Object.entries({ marathon, ...this.#clients(faultCount) })) {
      this.busy.add(name);
      void client(sceneOf(name))
        .catch(
          (error: unknown) =>
            stage.signal.aborted || stage.journal.surprises.push(`${name}: ${messageOf(error)}`),
        )
        .then(() => this.busy.delete(name));
    }
    // A runner takes a while over its first paid call, and faults before that would hit little.
    const deadline = Date.now() + MAX_WARM_UP_MS;
    const isWarm = (): boolean =>
      stage.journal.calls.length >= WARM_CALLS && stage.journal.payments.length > 0;
    while (!isWarm() && Date.now() < deadline && !stage.signal.aborted) await pause(BREATHER_MS);
  }

  #clients(faultCount: number): Record<string, Client> {
    const matches = new Matches();
    return {
      'bot matches': again(
        (scene) => matches.play(scene, 'random', scene.random.pick(['random', 'greedy', 'perfect'])),
        LONG_BREATHER_MS,
      ),
      'paid matches': again((scene) => matches.play(scene, PAID, PAID)),
      'human matches': again((scene) => matches.play(scene, HUMAN.id, SHELL_BOT)),
      'cancelled matches': again((scene) => matches.playAndCancel(scene, PAID), LONG_BREATHER_MS),
      tournament: (scene) => runTournament(scene, Math.ceil(faultCount / FAULTS_PER_PAIR)),
      missions: again((scene) => this.missions.run(scene, 'resume')),
      'cancelled missions': again((scene) => this.missions.run(scene, 'cancel'), LONG_BREATHER_MS),
      'A2A tasks': again((scene, round) => playOverA2a(scene, round % 2 ? A2A_CANCEL_AT_PLY : undefined)),
      poison,
      ...Object.fromEntries(BOTS.map((name) => [`chat of ${name}`, (scene: Scene) => chat(scene, name)])),
    };
  }
}

function again(job: (scene: Scene, round: number) => Promise<void>, breatherMs = BREATHER_MS): Client {
  return async (scene) => {
    let round = 0;
    do {
      await job(scene, round++);
      await pause(breatherMs, scene.calm);
    } while (!scene.calm.aborted);
  };
}
