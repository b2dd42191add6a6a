/** A soak test: the clients of `npm run chaos` use every feature at a fixed pace, with no faults. */
import { Bus, childController, createLogger, messageOf, pause } from '#kit';
import { startScriptedModel } from '../../../cli/demo/scripted-model.ts';
import { Journal } from '../../chaos/journal.ts';
import { Random } from '../../chaos/random.ts';
import { agentsFile } from '../../chaos/workload/agents.ts';
import { startBank } from '../../chaos/workload/bank.ts';
import { chat } from '../../chaos/workload/chat.ts';
import type { ClientContext } from '../../chaos/workload/context.ts';
import { Gateways } from '../../chaos/workload/gateways.ts';
import { type Job, jobsOf } from '../../chaos/workload/index.ts';
import { Missions } from '../../chaos/workload/missions.ts';
import { scriptFor } from '../../chaos/workload/model.ts';
import { withProbedStack } from '../measure/probes.ts';
import { Crowd } from '../viewers/crowd.ts';
import { MemoryWatch } from './memory-watch.ts';

const SEED = 1;
const LOOKS = 40;
const FINISH_WITHIN_MS = 60_000;
const BRIEF_VIEWERS = 10;
/** How many names the chat bots reuse. The playground stores thousands on purpose, which would look like a leak. */
const CHAT_NAMES = 50;
/** Tells the clients that the faults are over, so that they add no delays. */
const FAULTS_OVER = AbortSignal.abort();

export interface SoakOptions {
  minutes: number;
  pace: number;
  snapshots?: string;
}

interface Client {
  everySeconds: number;
  job: Job;
}

export function soak(options: SoakOptions): Promise<boolean> {
  console.log(`A soak of ${options.minutes} minutes`);
  return withProbedStack('everything', async (stack, probes) => {
    const [journal, missions, running] = [new Journal(), new Missions(), childController()];
    const random = new Random(SEED, 'soak');
    const shared = { journal, random, faultsOver: FAULTS_OVER };
    const model = await startScriptedModel(scriptFor(shared, missions.onSecondTurn));
    const bank = await startBank(journal, FAULTS_OVER);
    const bus = new Bus([stack.natsUrl], 'bench', createLogger('bench', 'error'));
    const { signal } = running;
    const gateways = new Gateways([stack.url], journal, random, signal);
    try {
      const runner = await stack.startRunner(agentsFile(model.url, bank.url, 'true'));
      const memory = new MemoryWatch(stack, runner, probes);
      const context = { ...shared, gateways, bus, signal };
      const isMet = await runClients(clientsOf(missions), context, memory, options);
      for (const remark of journal.remarks) console.error(remark);
      return isMet && journal.remarks.length === 0;
    } finally {
      running.abort();
      bank.stop();
      await Promise.all([model.stop(), bus.close()]);
    }
  });
}

function clientsOf(missions: Missions): Record<string, Client> {
  const jobs = jobsOf();
  const runMission: Job = (context, round) => missions.run(context, round % 3 ? 'resume' : 'cancel');
  const visitRoom: Job = (context, round) => chat(context, `Visitor-${round % CHAT_NAMES}`);
  return {
    'matches of bots': { everySeconds: 3, job: jobs.botMatch },
    'matches of models': { everySeconds: 10, job: jobs.paidMatch },
    'matches of a person and a program': { everySeconds: 20, job: jobs.humanMatch },
    'cancelled matches': { everySeconds: 10, job: jobs.cancelledMatch },
    [`visits of ${BRIEF_VIEWERS} viewers`]: { everySeconds: 2, job: visitAndLeave },
    missions: { everySeconds: 10, job: runMission },
    'chat connections': { everySeconds: 1, job: visitRoom },
    'A2A tasks': { everySeconds: 8, job: jobs.a2aTask },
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
  context: ClientContext,
  memory: MemoryWatch,
  { minutes, pace, snapshots }: SoakOptions,
): Promise<boolean> {
  const [began, lengthMs] = [performance.now(), minutes * 60_000];
  const wait = (untilMs: number): Promise<void> => pause(began + untilMs - performance.now(), context.signal);
  const tallies = Object.entries(clients).map(([name, client]) => ({ name, client, begun: 0, finished: 0 }));
  const work = tallies.map(async (tally) => {
    while (performance.now() - began < lengthMs && !context.signal.aborted) {
      await tally.client.job(context, tally.begun++).then(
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
  await Promise.race([Promise.all(work), pause(FINISH_WITHIN_MS, context.signal)]);
  if (snapshots) await memory.snapshot(snapshots);
  console.table(Object.fromEntries(tallies.map(({ name, begun, finished }) => [name, { begun, finished }])));
  return memory.report() && tallies.every(({ begun, finished }) => begun === finished);
}
