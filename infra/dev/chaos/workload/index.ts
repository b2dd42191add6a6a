/** A light, steady load on every feature. Each client repeats its job until the last fault. */
import { HUMAN } from '#contracts';
import { messageOf, pause } from '#kit';
import { Random } from '../random.ts';
import { playOverA2a } from './a2a.ts';
import { PAID, SHELL_BOT } from './agents.ts';
import { chat } from './chat.ts';
import type { ClientContext } from './context.ts';
import { Matches, startMarathon } from './matches.ts';
import { Missions } from './missions.ts';
import { poison } from './poison.ts';
import { runTournament } from './tournament.ts';

const BOTS = ['Ada', 'Bo', 'Cy'];
const PAUSE_MS = 300;
/** The pause after jobs that finish almost at once. */
const LONG_PAUSE_MS = 3000;
const WARM_CALLS = 6;
const MAX_WARM_UP_MS = 30_000;
const FAULTS_PER_PAIR = 10;
const A2A_CANCEL_AT_PLY = 4;

type Client = (context: ClientContext) => Promise<void>;

export class Workload {
  readonly missions = new Missions();
  /** The clients that have not finished. */
  readonly busy = new Set<string>();

  /** Resolves once there is work under way. */
  async start(shared: Omit<ClientContext, 'random'>, seed: number, faultCount: number): Promise<void> {
    const contextOf = (name: string): ClientContext => ({ ...shared, random: new Random(seed, name) });
    const marathon: Client = await startMarathon(contextOf('marathon'));
    for (const [name, client] of Object.entries({ marathon, ...this.#clients(faultCount) })) {
      this.busy.add(name);
      void client(contextOf(name))
        .catch(
          (error: unknown) =>
            shared.signal.aborted || shared.journal.surprises.push(`${name}: ${messageOf(error)}`),
        )
        .then(() => this.busy.delete(name));
    }
    // Wait for the first paid calls, since faults before then would hit little work.
    const deadline = Date.now() + MAX_WARM_UP_MS;
    const isWarm = (): boolean =>
      shared.journal.calls.length >= WARM_CALLS && shared.journal.payments.length > 0;
    while (!isWarm() && Date.now() < deadline && !shared.signal.aborted) await pause(PAUSE_MS);
  }

  #clients(faultCount: number): Record<string, Client> {
    const matches = new Matches();
    return {
      'bot matches': repeatedly(
        (context) => matches.play(context, 'random', context.random.pick(['random', 'greedy', 'perfect'])),
        LONG_PAUSE_MS,
      ),
      'paid matches': repeatedly((context) => matches.play(context, PAID, PAID)),
      'human matches': repeatedly((context) => matches.play(context, HUMAN.id, SHELL_BOT)),
      'cancelled matches': repeatedly((context) => matches.playAndCancel(context, PAID), LONG_PAUSE_MS),
      tournament: (context) => runTournament(context, Math.ceil(faultCount / FAULTS_PER_PAIR)),
      missions: repeatedly((context) => this.missions.run(context, 'resume')),
      'cancelled missions': repeatedly((context) => this.missions.run(context, 'cancel'), LONG_PAUSE_MS),
      'A2A tasks': repeatedly((context, round) =>
        playOverA2a(context, round % 2 ? A2A_CANCEL_AT_PLY : undefined),
      ),
      poison,
      ...Object.fromEntries(
        BOTS.map((name) => [`chat of ${name}`, (context: ClientContext) => chat(context, name)]),
      ),
    };
  }
}

function repeatedly(
  job: (context: ClientContext, round: number) => Promise<void>,
  pauseMs = PAUSE_MS,
): Client {
  return async (context) => {
    let round = 0;
    do {
      await job(context, round++);
      await pause(pauseMs, context.faultsOver);
    } while (!context.faultsOver.aborted);
  };
}
