import { type AgentRef, agentToken, MOVE_QUEUE, type MoveJob } from '#contracts';
import { aborted, childController, type JobQueue, openJobQueue, pause, type TakenJob, TaskGroup } from '#kit';
import type { Runner } from '../../runner.ts';
import { Slots } from '../../slots.ts';
import { runJob } from './run-job.ts';

/** How many jobs of one built-in bot may run at once. Such bots cost only CPU, so use none of the runner's slots. */
const BUILT_IN_SLOTS = 64;
/** The most jobs taken at once for an instant bot, such as `random`. Batches save network and disk round trips. */
const JOBS_PER_BATCH = 64;
const BATCHES_AT_ONCE = 4;
const NOTICE_RAISED_LIMIT_WITHIN_MS = 1000;

/** Takes jobs for every agent in the catalog until the signal aborts, then waits for the running jobs to end. */
export async function takeJobs(runner: Runner, signal: AbortSignal): Promise<void> {
  const tasks = jobTasks(runner);
  const serving = new Map<string, AbortController>();
  while (!signal.aborted) {
    const changed = childController(signal, runner.catalog.nextChange);
    const wanted = new Map(runner.catalog.served.map((ref) => [agentToken(ref), ref]));
    for (const [token, controller] of serving) {
      if (wanted.has(token)) continue;
      controller.abort();
      serving.delete(token);
    }
    for (const [token, ref] of wanted) {
      if (serving.has(token)) continue;
      const controller = childController(signal);
      serving.set(token, controller);
      const serve = runner.catalog.use(ref)?.player.isInstant ? takeInBatches : takeOneByOne;
      tasks.add(serve(runner, ref, tasks, controller.signal));
    }
    await aborted(changed.signal);
  }
  await tasks.settled();
}

function jobTasks({ log }: Runner): TaskGroup {
  return new TaskGroup((error) => log.error({ err: error }, 'A job failed'));
}

function takeInBatches(runner: Runner, ref: AgentRef, tasks: TaskGroup, signal: AbortSignal): Promise<void> {
  const batches = new Slots(BATCHES_AT_ONCE);
  return runner.bus.keep(`Taking jobs for ${ref.id}`, signal, async (link, linked) => {
    const queue = await openJobQueue(runner.bus, link, MOVE_QUEUE, ref, linked);
    while (!linked.aborted && (await batches.take(linked))) {
      const batch = jobTasks(runner);
      await queue
        .waitForMany(JOBS_PER_BATCH, (taken) => batch.add(runJob(runner, taken, null)))
        .finally(() => tasks.add(batch.settled().then(() => batches.release())));
    }
  });
}

function takeOneByOne(runner: Runner, ref: AgentRef, tasks: TaskGroup, signal: AbortSignal): Promise<void> {
  const slots = runner.catalog.use(ref)?.kind === 'builtin' ? new Slots(BUILT_IN_SLOTS) : runner.slots;
  const limited = new Set<Promise<void>>();
  return runner.bus.keep(`Taking jobs for ${ref.id}`, signal, async (link, linked) => {
    const queue = await openJobQueue(runner.bus, link, MOVE_QUEUE, ref, linked);
    while (!linked.aborted) {
      // Hold no more of this agent's jobs than may run at once. The rest stay in the queue for any runner to take.
      if (limited.size >= Math.min(runner.catalog.limitOf(ref)?.calls ?? slots.capacity, slots.capacity)) {
        await Promise.race([...limited, pause(NOTICE_RAISED_LIMIT_WITHIN_MS, linked)]);
        continue;
      }
      const offered = await queue.wait();
      if (!offered) continue;
      const limit = runner.catalog.limitOf(ref);
      if (limit) {
        const work: Promise<void> = runJob(runner, offered, limit).finally(() => limited.delete(work));
        limited.add(work);
        tasks.add(work);
      } else {
        const taken = await withSlot(offered, queue, slots, linked);
        if (taken) tasks.add(runJob(runner, taken, null).finally(() => slots.release()));
      }
    }
  });
}

/**
 * Pairs a job with a slot. If no slot is free, hands the job back for other runners, waits for a slot and polls again.
 */
async function withSlot(
  offered: TakenJob<MoveJob>,
  queue: JobQueue<MoveJob>,
  slots: Slots,
  signal: AbortSignal,
): Promise<TakenJob<MoveJob> | null> {
  if (slots.tryTake()) return offered;
  offered.handBack();
  if (!(await slots.take(signal))) return null;
  let taken: TakenJob<MoveJob> | null = null;
  try {
    taken = await queue.poll();
    return taken;
  } finally {
    if (!taken) slots.release();
  }
}
