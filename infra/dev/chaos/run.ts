/** One run: start the stack and its clients, inject the faults, wait for the work to end, and judge. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Bus, childController, createLogger, messageOf, pause } from '#kit';
import { startScriptedModel } from '../../cli/demo/scripted-model.ts';
import { CLI_ENTRY } from '../../stack/services.ts';
import type { Evidence } from './checks/check.ts';
import { openWork } from './checks/ending.ts';
import { type Violation, violationsIn } from './checks/index.ts';
import { poisonUnreported } from './checks/poison.ts';
import { Random } from './random.ts';
import { type Sabotage, sabotagedBuild } from './sabotage.ts';
import { describeFault, type Fault } from './schedule.ts';
import { ChaosStack } from './stack.ts';
import { StoreReader, type Stores } from './stores.ts';
import { agentsFile } from './workload/agents.ts';
import { startBank } from './workload/bank.ts';
import { Gateways } from './workload/gateways.ts';
import { startWorkload } from './workload/index.ts';
import { Missions } from './workload/missions.ts';
import { scriptFor } from './workload/model.ts';

const LOOK_EVERY_MS = 500;
/** How many reads of the stores may fail after the deadline. On a busy machine, one can time out by chance. */
const MAX_LATE_READS = 10;

export interface Plan {
  seed: number;
  faults: Fault[];
  /** How long after the last fault all work must have ended. */
  withinMs: number;
  sabotage?: Sabotage;
  /** An empty folder, for the data, the logs and the evidence. */
  home: string;
  say(line: string): void;
  signal: AbortSignal;
}

export interface Verdict extends Evidence {
  violations: Violation[];
  /** From the end of the last fault until all work was seen to have ended, or the wait was given up. */
  settledInMs: number;
}

type Settled = Pick<Verdict, 'stores' | 'settledInMs'>;

export async function runChaos(plan: Plan): Promise<Verdict> {
  const stack = new ChaosStack(plan.home);
  const { journal } = stack;
  const { stores, settledInMs } = await runUnderFaults(plan, stack).finally(async () => {
    await stack.stop();
    writeFileSync(join(plan.home, 'journal.json'), JSON.stringify(journal));
  });
  writeFileSync(join(plan.home, 'stores.json'), JSON.stringify(stores));
  return { journal, stores, settledInMs, violations: violationsIn({ journal, stores }) };
}

async function runUnderFaults(plan: Plan, stack: ChaosStack): Promise<Settled> {
  const { journal } = stack;
  const { seed, faults, sabotage, home, say } = plan;
  const entry = sabotage ? sabotagedBuild(sabotage, join(home, 'build')) : CLI_ENTRY;
  const running = childController(plan.signal);
  const { signal } = running;
  const faultsOver = childController(signal);
  const missions = new Missions();
  const modelContext = { journal, random: new Random(seed, 'model'), faultsOver: faultsOver.signal };
  const model = await startScriptedModel(scriptFor(modelContext, missions.onSecondTurn));
  const bank = await startBank(journal, faultsOver.signal);
  let bus: Bus | undefined;
  try {
    await stack.start(entry, agentsFile(model.url, bank.url, stack.strayCommand), say, signal);
    bus = new Bus([stack.urlOf('nats')], 'agora-chaos', createLogger('chaos', 'silent'));
    const gateways = new Gateways(stack.gatewayUrls, journal, new Random(seed, 'gateways'), signal);
    const context = { gateways, bus, journal, faultsOver: faultsOver.signal, signal };
    const busy = await startWorkload(context, missions, seed, faults.length);
    await Promise.all(
      faults.map(async (fault) => {
        await pause(fault.atMs, signal);
        if (signal.aborted) return;
        say(`${new Date().toISOString()} ${describeFault(fault)}`);
        await stack.inject(fault, signal);
      }),
    );
    faultsOver.abort();
    return await settle(plan, stack, new StoreReader(stack, bus), busy);
  } finally {
    running.abort();
    bank.stop();
    await Promise.all([model.stop(), bus?.close()]);
  }
}

/**
 * Waits until the clients have finished, every part is ready, and no work is open. The stores are read one after
 * another, which can catch a change halfway, so two readings in a row must be equal.
 */
async function settle(
  { withinMs, signal }: Plan,
  stack: ChaosStack,
  reader: StoreReader,
  busy: ReadonlySet<string>,
): Promise<Settled> {
  const { journal } = stack;
  const faultsOverAt = Date.now();
  let last: Stores | undefined;
  let lateFailures = 0;
  for (; ; await pause(LOOK_EVERY_MS, signal)) {
    signal.throwIfAborted();
    const settledInMs = Date.now() - faultsOverAt;
    const isLate = settledInMs >= withinMs;
    if (busy.size > 0 && !isLate) continue;
    const open = [...busy].map((name) => `the client for ${name} is still waiting`);
    // Copy the journal, since clients that are still busy would add entries newer than this reading of the stores.
    const told = isLate ? structuredClone(journal) : journal;
    const stores = await reader.read().catch((error: unknown) => {
      if (isLate && ++lateFailures === MAX_LATE_READS)
        throw new Error(`The stores cannot be read: ${messageOf(error)}`);
    });
    if (!stores) continue;
    open.push(
      ...openWork(stores),
      ...poisonUnreported({ journal: told, stores }),
      ...(await stack.unreadyReasons()),
    );
    const isStill = isDeepStrictEqual(stores, last);
    last = stores;
    if ((open.length > 0 || !isStill) && !isLate) continue;
    Object.assign(journal, told, { overdue: open });
    return { stores, settledInMs };
  }
}
