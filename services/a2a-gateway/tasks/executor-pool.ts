/** Executes this replica's tasks, renews their leases, and takes over tasks whose leases have expired. */
import { messageOf, pause, TaskGroup } from '#kit';
import type { Core } from '../core.ts';
import type { TaskRow } from '../store/tables.ts';
import { isFinal } from './events.ts';
import { TaskExecutor } from './executor.ts';
import { type Lease, renewLeases, takeExpired } from './leases.ts';

const ROUNDS_PER_LEASE = 6;

export class ExecutorPool {
  readonly #core: Core;
  readonly #signal: AbortSignal;
  readonly #running: TaskGroup;
  /** Each executor, with the timer that stops it if its lease is not renewed in time. */
  readonly #executors = new Map<TaskExecutor, NodeJS.Timeout>();
  readonly #leftAtStop: Lease[] = [];

  constructor(core: Core, signal: AbortSignal) {
    this.#core = core;
    this.#signal = signal;
    this.#running = new TaskGroup((error) => core.log.error({ err: error }, 'Could not execute a task'));
  }

  get size(): number {
    return this.#executors.size;
  }

  execute(task: TaskRow): void {
    const executor = new TaskExecutor(this.#core, task, this.#signal);
    const expiry = setTimeout(() => executor.lost.abort(), this.#core.config.AGORA_A2A_LEASE_MS);
    this.#executors.set(executor, expiry);
    this.#running.add(
      executor.run().finally(() => {
        clearTimeout(expiry);
        this.#executors.delete(executor);
        if (this.#signal.aborted && !isFinal(executor.task.state)) this.#leftAtStop.push(task);
      }),
    );
  }

  /** Runs until the service stops, and then releases the leases so that other replicas can take over at once. */
  async run(): Promise<void> {
    const { config, bus, store, log } = this.#core;
    while (!this.#signal.aborted) {
      // Skills need NATS. Without it, let the leases expire so that a connected replica takes the tasks.
      if (bus.connected) {
        await this.#keepLeases().catch((error) =>
          log.debug(`Could not renew task leases: ${messageOf(error)}`),
        );
      }
      await pause(config.AGORA_A2A_LEASE_MS / ROUNDS_PER_LEASE, this.#signal);
    }
    await this.#running.settled();
    if (this.#leftAtStop.length === 0) return;
    await renewLeases(await store.open(), this.#leftAtStop, 0).catch(() => {});
  }

  /** Renews our leases, and takes expired ones. Also picks up cancels and messages whose notifications were lost. */
  async #keepLeases(): Promise<void> {
    const { config, store } = this.#core;
    const executors = [...this.#executors.keys()].filter(({ lost }) => !lost.signal.aborted);
    const leases = executors.map(({ task }) => task);
    const renewed = await renewLeases(await store.open(), leases, config.AGORA_A2A_LEASE_MS);
    const rows = new Map(renewed.map((row) => [row.id, row]));
    for (const executor of executors) {
      const row = rows.get(executor.task.id);
      if (row?.epoch !== executor.task.epoch) {
        executor.lost.abort();
        continue;
      }
      this.#executors.get(executor)?.refresh();
      if (row.is_cancelled) executor.cancelled.abort();
      if (row.message_seq > row.handled_seq) executor.inbox.wake();
    }
    for (const task of await takeExpired(await store.open(), config.AGORA_A2A_LEASE_MS)) this.execute(task);
  }
}
