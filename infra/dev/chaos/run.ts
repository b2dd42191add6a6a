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
import { Journal } from './journal.ts';
import { Random } from './random.ts';
import { type Sabotage, sabotagedBuild } from './sabotage.ts';
import { describeFault, type Fault } from './schedule.ts';
import { ChaosStack } from './stack.ts';
import { StoreReader, type Stores } from './stores.ts';
import { agentsFile } from './workload/agents.ts';
import { startBank } from './workload/bank.ts';
import { Gateways } from './workload/gateways.ts';
import { Workload } from './workload/index.ts';
import { scriptFor } from './workload/model.ts';

const LOOK_EVERY_MS = 500;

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

export async function runChaos(plan: Plan): Promise<Verdict> {
  const journal = new Journal();
  const stack = new ChaosStack(plan.home, journal);
  const { stores, settledInMs } = await runUnderFaults(plan, stack, journal).finally(async () => {
    await stack.stop();
    writeFileSync(join(plan.home, 'journal.json'), JSON.stringify(journal));
  });
  writeFileSync(join(plan.home, 'stores.json'), JSON.stringify(stores));
  return { journal, stores, settledInMs, violations: violationsIn({ journal, stores }) };
}

async function runUnderFaults(
  plan: Plan,
  stack: ChaosStack,
  journal: Journal,
): Promise<Pick<Verdict, 'stores' | 'settledInMs'>> {
  const { seed, faults, sabotage, home, say } = plan;
  const entry = sabotage ? sabotagedBuild(sabotage, join(home, 'build')) : CLI_ENTRY;
  const running = childController(plan.signal);
  const { signal } = running;
  const faultsOver = childController(signal);
  const workload = new Workload();
  const onSecondTurn = (goal: string): void => workload.missions.onSecondTurn(goal);
  const model = await startScriptedModel(
    scriptFor({ journal, random: new Random(seed, 'model'), faultsOver: faultsOver.signal, onSecondTurn }),
  );
  const bank = await startBank(journal, faultsOver.signal);
  let bus: Bus | undefined;
  try {
    await stack.start(entry, agentsFile(model.url, bank.url, stack.strayCommand), say);
    bus = new Bus([stack.urlOf('nats')], 'agora-chaos', createLogger('chaos', 'silent'));
    const gateways = new Gateways(stack.gatewayUrls, journal, new Random(seed, 'gateways'), signal);
    await workload.start(
      { gateways, bus, journal, faultsOver: faultsOver.signal, signal },
      seed,
      faults.length,
    );
    await Promise.all(
      faults.map(async (fault) => {
        await pause(fault.atMs, signal);
        if (signal.aborted) return;
        say(`${new Date().toISOString()} ${describeFault(fault)}`);
        await stack.inject(fault, signal);
      }),
    );
    faultsOver.abort();
    return await settle(plan, { stack, workload, journal, reader: new StoreReader(stack, bus) });
  } finally {
    running.abort();
    bank.stop();
    await Promise.all([model.stop(), bus?.close()]);
  }
}

interface RunParts {
  stack: ChaosStack;
  workload: Workload;
  journal: Journal;
  reader: StoreReader;
}

/**
 * Waits until the clients have finished, every part is ready, and no work is open. The stores are read one after
 * another, which can catch a change halfway, so two readings in a row must be equal.
 */
async function settle(
  { withinMs, signal }: Plan,
  { stack, workload, journal, reader }: RunParts,
): Promise<Pick<Verdict, 'stores' | 'settledInMs'>> {
  const faultsOverAt = Date.now();
  let last: Stores | undefined;
  for (; ; await pause(LOOK_EVERY_MS, signal)) {
    signal.throwIfAborted();
    const settledInMs = Date.now() - faultsOverAt;
    const isLate = settledInMs >= withinMs;
    if (workload.busy.size > 0 && !isLate) continue;
    const open = [...workload.busy].map((name) => `the client for ${name} is still waiting`);
    // Copy the journal, since clients that are still busy would add entries newer than this reading of the stores.
    const told = isLate ? structuredClone(journal) : journal;
    const stores = await reader.read().catch((error: unknown) => {
      if (isLate) throw new Error(`The stores cannot be read: ${messageOf(error)}`);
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
