import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { packageRoot } from '#kit';
import type { TaskReply, TaskRequest, ThreadSetup } from './tasks.ts';

const WORKER_FILE = join(packageRoot, 'dist/services/analyst/pool/worker.js');
/** A solver thread's JavaScript heap. It can be small, because the transposition table is in WebAssembly's memory. */
const HEAP_LIMITS = { maxOldGenerationSizeMb: 64, maxYoungGenerationSizeMb: 8 };

/** A solver in a worker thread, started when first needed, and again if it dies. */
export class SolverThread {
  readonly #setup: ThreadSetup;
  #worker: Worker | null = null;

  constructor(tableBits: number) {
    this.#setup = { tableBits, stopFlag: new Int32Array(new SharedArrayBuffer(4)) };
  }

  async execute(request: TaskRequest): Promise<TaskReply> {
    this.#worker ??= new Worker(WORKER_FILE, {
      workerData: this.#setup,
      resourceLimits: HEAP_LIMITS,
      execArgv: [],
    });
    Atomics.store(this.#setup.stopFlag, 0, 0);
    this.#worker.postMessage(request);
    try {
      const [reply] = await once(this.#worker, 'message');
      return reply;
    } catch (error) {
      this.#worker = null;
      throw error;
    }
  }

  /** Stops the running task within about a millisecond. `execute` then resolves to `{ stopped: true }`. */
  stop(): void {
    Atomics.store(this.#setup.stopFlag, 0, 1);
  }

  async close(): Promise<void> {
    await this.#worker?.terminate();
  }
}
