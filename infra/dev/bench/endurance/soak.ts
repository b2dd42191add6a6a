/** A steady mix of all that the stack does, by the clients of `npm run chaos`, with no faults and at a fixed pace. */
import { HUMAN } from '#contracts';
import { Bus, childController, createLogger, messageOf, pause } from '#kit';
import { startScriptedModel } from '../../../cli/demo/scripted-model.ts';
import { newJournal } from '../../chaos/journal.ts';
import { Random } from '../../chaos/random.ts';
import { playOverA2a } from '../../chaos/workload/a2a.ts';
import { agentsFile, PAID, SHELL_BOT } from '../../chaos/workload/agents.ts';
import { startBank } from '../../chaos/workload/bank.ts';
import { chat } from '../../chaos/workload/chat.ts';
import { Gateways } from '../../chaos/workload/gateways.ts';
import { Matches } from '../../chaos/workload/matches.ts';
import { Missions } from '../../chaos/workload/missions.ts';
import { scriptFor } from '../../chaos/workload/model.ts';
import type { Scene } from '../../chaos/workload/scene.ts';
import { withProbedStack } from '../measure/probes.ts';
import { Crowd } from '../viewers/crowd.ts';
import { MemoryWatch } from './memory-watch.ts';

const SEED = 1;
const LOOKS = 40;
const FINISH_WITHIN_MS = 60_000;
const PASSERS_BY = 10;
/** The playground keeps thousands of names, on purpose. So few are soon all known, and hide no leak. */
const CHAT_NAMES = 50;
const A2A_CANCEL_AT_PLY = 4;
/** The clients take this to mean that they need not dawdle. */
const CALM = AbortSignal.abort();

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
    const [journal, missions, running] = [newJournal(), new Missions(), childController()];
    const random = new Random(SEED, 'soak');
    const onSecondTurn = (goal: string): void => missions.onSecondTurn(goal);
    const model = await startScriptedModel(scriptFor({ journal, random, calm: CALM, onSecondTurn }));
    const bank = await startBank(journal, CALM);
    const bus = new Bus([stack.natsUrl], 'bench', createLogger('bench', 'error'));
    const { signal } = running;
    const gateways = new Gateways([stack.url], journal, random, signal);
    try {
      const runner = await stack.startRunner(agentsFile(model.url, bank.url, 'true'));
      const clients = clientsOf({ gateways, bus, journal, random, calm: CALM, signal }, missions);
      const isMet = await endure(clients, new MemoryWatch(stack, runner, probes), running, options);
      for (const remark of journal.remarks) console.error(remark);
      return isMet && journal.remarks.length === 0;
    } finally {
      running.abort();
      bank.stop();
      await Promise.all([model.stop(), bus.close()]);
    }
  });
}

function clientsOf(scene: Scene, missions: Missions): Record<string, Client> {
  const matches = new Matches();
  const opponents = ['random', 'greedy', 'perfect'];
  return {
    'matches of bots': {
      everySeconds: 3,
      job: () => matches.play(scene, 'random', scene.random.pick(opponents)),
    },
    'matches of models': { everySeconds: 10, job: () => matches.play(scene, PAID, PAID) },
    'matches of a person and a program': {
      everySeconds: 20,
      job: () => matches.play(scene, HUMAN.id, SHELL_BOT),
    },
    'cancelled matches': { everySeconds: 10, job: () => matches.playAndCancel(scene, PAID) },
    [`visits of ${PASSERS_BY} viewers`]: { everySeconds: 2, job: () => passBy(scene) },
    missions: { everySeconds: 10, job: (round) => missions.run(scene, round % 3 ? 'resume' : 'cancel') },
    'chat connections': { everySeconds: 1, job: (round) => chat(scene, `Visitor-${round % CHAT_NAMES}`) },
    'A2A tasks': {
      everySeconds: 8,
      job: (round) => playOverA2a(scene, round % 2 ? A2A_CANCEL_AT_PLY : undefined),
    },
  };
}

/** They open what a dashboard does, and go without a word. */
async function passBy({ gateways }: Scene): Promise<void> {
  const { items } = await gateways.any().history({ limit: '2' });
  const topics = ['matches', 'missions', ...items.map(({ id }) => `match:${id}`)];
  const crowd = new Crowd();
  await crowd.join(`${gateways.url}/api/events?topics=${topics}`, PASSERS_BY).finally(() => crowd.leave());
}

async function endure(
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
