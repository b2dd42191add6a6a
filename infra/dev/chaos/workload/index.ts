/** A light, steady load on every feature. Each client repeats its job until the last fault. */
import { HUMAN } from '#contracts';
import { messageOf, pause } from '#kit';
import { Random } from '../random.ts';
import { playOverA2a } from './a2a.ts';
import { PAID, SHELL_BOT } from './agents.ts';
import { chat } from './chat.ts';
import type { ClientContext } from './context.ts';
import { Matches, startMarathon } from './matches.ts';
import type { Missions } from './missions.ts';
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
export type Job = (context: ClientContext, round: number) => Promise<void>;

/** The kinds of work that a client repeats. The soak benchmark runs these too. */
export function jobsOf(): Record<`${'bot' | 'paid' | 'human' | 'cancelled'}Match` | 'a2aTask', Job> {
  const matches = new Matches();
  return {
    botMatch: (context) =>
      matches.play(context, 'random', context.random.pick(['random', 'greedy', 'perfect'])),
    paidMatch: (context) => matches.play(context, PAID, PAID),
    humanMatch: (context) => matches.play(context, HUMAN.id, SHELL_BOT),
    cancelledMatch: (context) => matches.playAndCancel(context, PAID),
    a2aTask: (context, round) => playOverA2a(context, round % 2 ? A2A_CANCEL_AT_PLY : undefined),
  };
}

/** Starts the clients, and waits up to 30 s for a few paid calls. Returns a live set of the running clients' names. */
export async function startWorkload(
  shared: Omit<ClientContext, 'random'>,
  missions: Missions,
  seed: number,
  faultCount: number,
): Promise<ReadonlySet<string>> {
  const { journal, signal } = shared;
  const contextOf = (name: string): ClientContext => ({ ...shared, random: new Random(seed, name) });
  const jobs = jobsOf();
  const clients: Record<string, Client> = {
    marathon: await startMarathon(contextOf('marathon')),
    'bot matches': repeatedly(jobs.botMatch, LONG_PAUSE_MS),
    'paid matches': repeatedly(jobs.paidMatch),
    'human matches': repeatedly(jobs.humanMatch),
    'cancelled matches': repeatedly(jobs.cancelledMatch, LONG_PAUSE_MS),
    tournament: (context) => runTournament(context, Math.ceil(faultCount / FAULTS_PER_PAIR)),
    missions: repeatedly((context) => missions.run(context, 'resume')),
    'cancelled missions': repeatedly((context) => missions.run(context, 'cancel'), LONG_PAUSE_MS),
    'A2A tasks': repeatedly(jobs.a2aTask),
    poison,
  };
  for (const name of BOTS) clients[`chat of ${name}`] = (context) => chat(context, name);
  const busy = new Set(Object.keys(clients));
  for (const [name, client] of Object.entries(clients)) {
    void client(contextOf(name))
      .catch((error: unknown) => signal.aborted || journal.surprises.push(`${name}: ${messageOf(error)}`))
      .then(() => busy.delete(name));
  }
  // Wait for the first paid calls, since faults before then would hit little work.
  const deadline = Date.now() + MAX_WARM_UP_MS;
  const isWarm = (): boolean => journal.calls.length >= WARM_CALLS && journal.payments.length > 0;
  while (!isWarm() && Date.now() < deadline && !signal.aborted) await pause(PAUSE_MS);
  return busy;
}

function repeatedly(job: Job, pauseMs = PAUSE_MS): Client {
  return async (context) => {
    let round = 0;
    do {
      await job(context, round++);
      await pause(pauseMs, context.faultsOver);
    } while (!context.faultsOver.aborted);
  };
}
