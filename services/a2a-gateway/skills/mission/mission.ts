/** Runs a mission as one A2A task with the same id. Each mission event triggers a fresh read of the mission. */
import { pick } from 'es-toolkit';
import { z } from 'zod';
import {
  hasMissionEnded,
  LIST_SQUAD_AGENTS,
  MISSION_FEED,
  type Mission,
  READ_MISSION,
  READ_MISSION_ACCOUNT,
  type Result,
  refuse,
} from '#contracts';
import { aborted, ask, childController, followFeed, pause, RETRY_FOREVER, retry } from '#kit';
import type { InboxMessage } from '../../skill.ts';
import { giveUp, isStoppedBeforeStart, startWork } from '../lifecycle.ts';
import { textAndData } from '../parts.ts';
import type { RequestOf } from '../requests.ts';
import type { Run } from '../run.ts';
import { blockerOf } from './blocker.ts';
import { endOf } from './deliverables.ts';
import { Progress } from './progress.ts';
import { cancel, passOn, startMission } from './steer.ts';

/** Progress is collected for this long, times the updates sent so far, before the next update. So a long mission sends few. */
const BATCH_FOR_MS = 250;
const MAX_PROGRESS_UPDATES = 300;
const MAX_NAMED_AGENTS = 1000;

const GONE = refuse(404, 'Agora no longer has this mission, so it cannot go on.');

const memorySchema = z.object({
  seq: z.int().describe('The last event that was reported to the caller.'),
  updates: z.int(),
  shown: z.object({ key: z.string(), questionId: z.string().nullable() }).nullable(),
});
type Memory = z.infer<typeof memorySchema>;

export async function mission(run: Run, request: RequestOf<'mission'>): Promise<void> {
  const { task, stop } = run;
  let memory = memorySchema.safeParse(task.memory).data;
  if (memory) {
    const found = await read(run, stop);
    if (!found.ok && found.problem.status === 404 && !stop.aborted) return endAsGone(run);
    // If MongoDB was restored from an older backup, the mission's event numbers have gone back too.
    if (found.ok) memory.seq = Math.min(memory.seq, found.value.lastSeq);
  }
  if (!memory && !isStoppedBeforeStart(run)) {
    const started = await startWork(run, 'squad-coordinator', () => startMission(run, request));
    if (started.ok) {
      memory = { seq: 0, updates: 0, shown: null };
      const parts = textAndData(`Mission ${task.id} has begun.`, { missionId: task.id, status: 'running' });
      await task.report({ state: 'working', parts, memory });
    } else if (!stop.aborted) {
      // After a 500 the mission may exist anyway. Cancel it, or it would keep spending unsupervised.
      if (started.problem.status === 500) await cancel(run);
      return giveUp(run, started);
    }
  }
  if (memory && !stop.aborted) await new MissionFollower(run, memory, await progressOf(run, memory)).follow();
  if (task.cancelled.aborted && !task.lost.aborted) {
    const cancelled = await retry(memory ? RETRY_FOREVER : 0, task.lost, () => cancel(run));
    if (!cancelled.ok && cancelled.problem.status !== 409) return;
  }
  if (!task.lost.aborted) await deliver(run);
}

async function progressOf({ bus, task, stop }: Run, { seq }: Memory): Promise<Progress> {
  if (seq === 0) return new Progress([]);
  const listed = await retry(RETRY_FOREVER, stop, () =>
    ask(bus, LIST_SQUAD_AGENTS, { missionId: task.id, limit: MAX_NAMED_AGENTS }),
  );
  return new Progress(
    listed.ok ? listed.value.items.map(({ agentId, name }) => [agentId, name] as const) : [],
  );
}

function read({ bus, task }: Run, signal: AbortSignal): Promise<Result<Mission>> {
  return retry(RETRY_FOREVER, signal, () => ask(bus, READ_MISSION, { missionId: task.id }));
}

async function deliver(run: Run): Promise<void> {
  const { bus, task } = run;
  const ended = await read(run, task.lost);
  if (!ended.ok && ended.problem.status === 404) return endAsGone(run);
  const report = ended.ok ? await retry(RETRY_FOREVER, task.lost, () => endOf(bus, ended.value)) : ended;
  if (report.ok) await task.report(report.value);
  else await giveUp(run, report);
}

/** Ends the task of a mission that no longer exists. A deleted mission's ends as `canceled`, as in `eraseMissionTask`. */
async function endAsGone(run: Run): Promise<void> {
  const { bus, task, stop } = run;
  const account = await retry(RETRY_FOREVER, stop, () =>
    ask(bus, READ_MISSION_ACCOUNT, { missionId: task.id }),
  );
  if (!account.ok || !account.value.isDeleted) return giveUp(run, GONE, true);
  await task.report({ state: 'canceled', parts: [{ kind: 'text', text: 'The mission was deleted.' }] });
}

class MissionFollower {
  readonly #run: Run;
  readonly #memory: Memory;
  readonly #progress: Progress;
  #lastSeq: number;
  /** Aborts when the mission should be read again. */
  #due = childController();
  #isBatching = false;

  constructor(run: Run, memory: Memory, progress: Progress) {
    this.#run = run;
    this.#memory = memory;
    this.#progress = progress;
    this.#lastSeq = memory.seq;
  }

  /** Reports progress and passes on the caller's messages until the mission ends or the run stops. */
  async follow(): Promise<void> {
    const { task, stop } = this.#run;
    let hasFeedEnded = false;
    const feed = this.#readEvents().finally(() => {
      hasFeedEnded = true;
      this.#due.abort();
    });
    feed.catch(() => {});
    let answered: { message: InboxMessage; notice: string } | undefined;
    while (!stop.aborted && !hasFeedEnded) {
      this.#due.abort();
      this.#due = childController(stop);
      this.#isBatching = false;
      const current = await read(this.#run, stop);
      // After the mission ends, the code below waits for its last events and reports them.
      if (!current.ok || hasMissionEnded(current.value.status)) break;
      await this.#reportStatus(current.value, answered);
      const message = await task.nextMessage(this.#due.signal);
      answered = message ? { message, notice: await this.#passOn(message) } : undefined;
    }
    await Promise.race([feed, aborted(stop)]);
    const lines = this.#progress.take();
    if (lines.length === 0 || stop.aborted) return;
    const parts = textAndData(lines.join('\n'), { missionId: task.id });
    await task.report({
      state: 'working',
      parts,
      memory: { ...this.#memory, seq: this.#lastSeq, shown: null },
    });
  }

  async #readEvents(): Promise<void> {
    const { bus, task, stop } = this.#run;
    for await (const event of followFeed(bus, MISSION_FEED, task.id, this.#lastSeq, stop)) {
      this.#progress.add(event);
      this.#lastSeq = event.data.seq;
      const due = this.#due;
      const changed = event.type === 'agora.squad.mission_changed' ? event.data.mission : null;
      const key = changed && (blockerOf(changed, () => '')?.key ?? null);
      if (changed && key !== (this.#memory.shown?.key ?? null)) due.abort();
      else if (!this.#isBatching) {
        this.#isBatching = true;
        void pause(BATCH_FOR_MS * (1 + this.#memory.updates), due.signal).then(() => due.abort());
      }
    }
  }

  async #passOn(message: InboxMessage): Promise<string> {
    const questionId = this.#memory.shown?.questionId ?? null;
    const done = await retry(RETRY_FOREVER, this.#run.stop, () => passOn(this.#run, message, questionId));
    return done.ok ? done.value : `Your message was not passed on. ${done.problem.detail}`;
  }

  /**
   * Reports new progress, questions and pauses. Progress is held back while input is awaited, or it would replace the
   * question.
   */
  async #reportStatus(current: Mission, answered?: { message: InboxMessage; notice: string }): Promise<void> {
    const memory = this.#memory;
    const blocker = blockerOf(current, (agentId) => this.#progress.nameOf(agentId));
    const hasChanged = blocker?.key !== memory.shown?.key;
    const reportsProgress = !blocker && memory.updates < MAX_PROGRESS_UPDATES;
    const steps = reportsProgress ? this.#progress.take() : [];
    if (!hasChanged && !answered && steps.length === 0) return;
    if (reportsProgress) Object.assign(memory, { seq: this.#lastSeq, updates: memory.updates + 1 });
    memory.shown = blocker && { key: blocker.key, questionId: blocker.questionId };
    const text = [answered?.notice ?? [], steps, blocker?.text ?? []].flat().join('\n');
    const summary = pick(current, ['missionId', 'status', 'spentUsd', 'unpricedCalls', 'pause']);
    const data = { ...summary, question: current.questions[0]?.question ?? null };
    await this.#run.task.report({
      state: blocker ? 'input-required' : 'working',
      parts: textAndData(text || 'The mission goes on.', data),
      memory,
      ...(answered && { handled: answered.message }),
    });
  }
}
