/**
 * Schedules tasks on the solver threads. A more urgent task preempts a less urgent one. Requests of equal urgency get
 * time slices, so a hard one does not block easy ones. A preempted task loses little, because its thread's
 * transposition table keeps the results.
 */
import { onAbort } from '#kit';
import { DEFAULT_TABLE_BITS } from '../solver/solver.ts';
import type { TaskInput, TaskName, TaskOutput, TaskRequest } from './tasks.ts';
import { SolverThread } from './thread.ts';

/**
 * Who waits for a task, most urgent first: the `perfect` bot's move, a person's analysis, or background work such as
 * grading.
 */
export const URGENCIES = ['player', 'person', 'backlog'] as const;
export type Urgency = (typeof URGENCIES)[number];

/** A task's first time slice. Each later slice is twice as long, so that little time is spent on restarts. */
const FIRST_SLICE_MS = 250;

interface Task extends TaskRequest {
  urgency: Urgency;
  slices: number;
  signal: AbortSignal | undefined;
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

export class SolverPool {
  readonly size: number;
  readonly #threads: SolverThread[];
  readonly #running = new Map<SolverThread, Task>();
  #waiting: Task[] = [];

  constructor({ threads, tableBits = DEFAULT_TABLE_BITS }: { threads: number; tableBits?: number }) {
    this.size = threads;
    this.#threads = Array.from({ length: threads }, () => new SolverThread(tableBits));
  }

  /** How many tasks of this urgency are waiting or running. */
  load(urgency: Urgency): number {
    return [...this.#waiting, ...this.#running.values()].filter((task) => task.urgency === urgency).length;
  }

  /** Runs a task. If the signal aborts first, the search stops and the promise rejects with the signal's reason. */
  run<Name extends TaskName>(
    name: Name,
    input: TaskInput<Name>,
    urgency: Urgency,
    signal?: AbortSignal,
  ): Promise<TaskOutput<Name>> {
    let withdraw = (): void => {};
    return new Promise<TaskOutput<Name>>((resolve, reject) => {
      const task: Task = { name, input, urgency, slices: 0, signal, resolve, reject };
      this.#waiting.push(task);
      if (signal) withdraw = onAbort(signal, () => this.#abandon(task));
      this.#schedule();
    }).finally(() => withdraw());
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map((thread) => thread.close()));
  }

  #abandon(task: Task): void {
    this.#waiting = this.#waiting.filter((other) => other !== task);
    for (const [thread, running] of this.#running) if (running === task) thread.stop();
    task.reject(task.signal?.reason);
  }

  #schedule(): void {
    this.#waiting.sort(byPrecedence);
    for (const thread of this.#threads) {
      const task = this.#running.has(thread) ? undefined : this.#waiting.shift();
      if (task) void this.#execute(thread, task);
    }
    const leastUrgentFirst = [...this.#running].sort(([, a], [, b]) => byPrecedence(b, a));
    for (const [index, [thread, running]] of leastUrgentFirst.entries()) {
      const waiting = this.#waiting[index];
      if (waiting && byPrecedence(waiting, running) < 0) thread.stop();
    }
  }

  async #execute(thread: SolverThread, task: Task): Promise<void> {
    this.#running.set(thread, task);
    let slice: NodeJS.Timeout | undefined;
    const startSlice = (): void => {
      slice = setTimeout(endSlice, FIRST_SLICE_MS * 2 ** task.slices);
    };
    const endSlice = (): void => {
      task.slices++;
      startSlice();
      this.#schedule();
    };
    if (task.urgency !== 'backlog') startSlice();
    try {
      const reply = await thread.execute({ name: task.name, input: task.input });
      if ('output' in reply) task.resolve(reply.output);
      else if (!task.signal?.aborted) this.#waiting.unshift(task);
    } catch (error) {
      task.reject(error);
    }
    clearTimeout(slice);
    this.#running.delete(thread);
    this.#schedule();
  }
}

function byPrecedence(a: Task, b: Task): number {
  return URGENCIES.indexOf(a.urgency) - URGENCIES.indexOf(b.urgency) || a.slices - b.slices;
}
