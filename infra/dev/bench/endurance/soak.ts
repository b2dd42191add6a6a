/** A soak test: the clients of `npm run chaos` use every feature at a fixed pace, with no faults. */
import { HUMAN } from '#contracts';
import { Bus, childController, createLogger, messageOf, pause } from '#kit';
import { startScriptedModel } from '../../../cli/demo/scripted-model.ts';
import { Journal } from '../../chaos/journal.ts';
import { Random } from '../../chaos/random.ts';
import { playOverA2a } from '../../chaos/workload/a2a.ts';
import { agentsFile, PAID, SHELL_BOT } from '../../chaos/workload/agents.ts';
import { startBank } from '../../chaos/workload/bank.ts';
import { chat } from '../../chaos/workload/chat.ts';
import type { ClientContext } from '../../chaos/workload/context.ts';
import { Gateways } from '../../chaos/workload/gateways.ts';
import { Matches } from '../../chaos/workload/matches.ts';
import { Missions } from '../../chaos/workload/missions.ts';
import { scriptFor } from '../../chaos/workload/model.ts';
import { withProbedStack } from '../measure/probes.ts';
import { Crowd } from '../viewers/crowd.ts';
import { MemoryWatch } from './memory-watch.ts';

const SEED = 1;
const LOOKS = 40;
const FINISH_WITHIN_MS = 60_000;
const BRIEF_VIEWERS = 10;
/** The bots reuse a few names, since the playground stores thousands on purpose, which would look like a leak. */
const CHAT_NAMES = 50;
const A2A_CANCEL_AT_PLY = 4;
/** Tells the clients that the faults are over, so that they add no delays. */
const FAULTS_OVER = AbortSignal.abort();

export interface SoakOptions {
  minutes: number;
  pace: number;
  snapshots?: string;
}

interface Client {
  everySeconds: number;
  job(round: number): Promise<void>;
}

export function soak(options: SoakOptions): Promise<boolean> {
  console.log(`A soak of ${options.minutes} minutes`);
  return withProbedStack('everything', async (stack, probes) => {
    const [journal, missions, running] = [new Journal(), new Missions(), childController()];
    const random = new Random(SEED, 'soak');
    const onSecondTurn = (goal: string): void => missions.onSecondTurn(goal);
    const model = await startScriptedModel(
      scriptFor({ journal, random, faultsOver: FAULTS_OVER, onSecondTurn }),
    );
    const bank = await startBank(journal, FAULTS_OVER);
    const bus = new Bus([stack.natsUrl], 'bench', createLogger('bench', 'error'));
    const { signal } = running;
    const gateways = new Gateways([stack.url], journal, random, signal);
    try {
      const runner = await stack.startRunner(agentsFile(model.url, bank.url, 'true'));
      const clients = clientsOf(
        { gateways, bus, journal, random, faultsOver: FAULTS_OVER, signal },
        missions,
      );
      const isMet = await runClients(clients, new MemoryWatch(stack, runner, probes), running, options);
      for (const remark of journal.remarks) console.error(remark);
      return isMet && journal.remarks.length === 0;
    } finally {
      running.abort();
      bank.stop();
      await Promise.all([model.stop(), bus.close()]);
    }
  });
}

function clientsOf(context: ClientContext, missions: Missions): Record<string, Client> {
  const matches = new Matches();
  const opponents = ['random', 'greedy', 'perfect'];
  return {
    'matches of bots': {
      everySeconds: 3,
      job: () => matches.play(context, 'random', context.random.pick(opponents)),
    },
    'matches of models': { everySeconds: 10, job: () => matches.play(context, PAID, PAID) },
    'matches of a person and a program': {
      everySeconds: 20,
      job: () => matches.play(context, HUMAN.id, SHELL_BOT),
    },
    'cancelled matches': { everySeconds: 10, job: () => matches.playAndCancel(context, PAID) },
    [`visits of ${BRIEF_VIEWERS} viewers`]: { everySeconds: 2, job: () => visitAndLeave(context) },
    missions: { everySeconds: 10, job: (round) => missions.run(context, round % 3 ? 'resume' : 'cancel') },
    'chat connections': { everySeconds: 1, job: (round) => chat(context, `Visitor-${round % CHAT_NAMES}`) },
    'A2A tasks': {
      everySeconds: 8,
      job: (round) => playOverA2a(context, round % 2 ? A2A_CANCEL_AT_PLY : undefined),
    },
  };
}

/** Viewers open the streams that the dashboard opens, and then drop their connections. */
async function visitAndLeave({ gateways }: ClientContext): Promise<void> {
  const { items } = await gateways.any().history({ limit: '2' });
  const topics = ['matches', 'missions', ...items.map(({ id }) => `match:${id}`)];
  const crowd = new Crowd();
  await crowd.join(`${gateways.url}/api/events?topics=${topics}`, BRIEF_VIEWERS).finally(() => crowd.leave());
}

async function runClients(
  clients: Record<string, Client>,
  memory: MemoryWatch,
  running: AbortController,
  { minutes, pace, snapshots }: SoakOptions,
): Promise<boolean> {
  const [began, lengthMs] = [performance.now(), minutes * 60_000];
  const wait = (untilMs: number): Promise<void> => pause(began + untilMs - performance.now(), running.signal);
  const tallies = Object.entries(clients).map(([name, client]) => ({ name, client, begun: 0, finished: 0 }));
  const work = tallies.map(async (tally) => {
    while (performance.now() - began < lengthMs && !running.signal.aborted) {
      await tally.client.job(tally.begun++).then(
        () => tally.finished++,
        (error: unknown) => console.error(`${tally.name}: ${messageOf(error)}`),
      );
      await wait(Math.min(lengthMs, (tally.begun * tally.client.everySeconds * 1000) / pace));
    }
  });
  for (let look = 1; look <= LOOKS; look++) {
    await wait((lengthMs * look) / LOOKS);
    await memory.look();
  }
  await Promise.race([Promise.all(work), pause(FINISH_WITHIN_MS, running.signal)]);
  if (snapshots) await memory.snapshot(snapshots);
  console.table(Object.fromEntries(tallies.map(({ name, begun, finished }) => [name, { begun, finished }])));
  return memory.report() && tallies.every(({ begun, finished }) => begun === finished);
}
