/** Runs one task's skill for as long as this replica holds the task's lease. */
import { randomUUID } from 'node:crypto';
import { Message } from '@a2a-js/sdk';
import { childController, pause } from '#kit';
import type { Core } from '../core.ts';
import { Wakeup } from '../notifications.ts';
import type { InboxMessage, Report, SkillTask } from '../skill.ts';
import type { TaskRow } from '../store/tables.ts';
import { isFinal, readInbox } from './events.ts';
import { writeReport } from './report.ts';
import { toPlainPart } from './wire-format.ts';

const MAX_FAILED_RUNS = 3;
/** A query fails for good after this many errors while Postgres is reachable. A brief outage can cause a few. */
const MAX_QUERY_ATTEMPTS = 8;
const RETRY_AFTER_MS = 250;
/** How often a waiting skill checks its inbox. Only a fallback, since notifications and lease renewals wake it sooner. */
const INBOX_POLL_MS = 60_000;
const FAILED: Report = {
  state: 'failed',
  parts: [{ kind: 'text', text: "Agora could not finish this task. The operator's log has the cause." }],
};

export class TaskExecutor {
  readonly lost: AbortController;
  readonly cancelled = childController();
  readonly inbox = new Wakeup();
  readonly #core: Core;
  /** The task as this executor last stored it. */
  task: TaskRow;
  #writes: Promise<unknown> = Promise.resolve();

  constructor(core: Core, task: TaskRow, stopping: AbortSignal) {
    this.#core = core;
    this.task = task;
    this.lost = childController(stopping);
    if (task.is_cancelled) this.cancelled.abort();
    core.notifications.listen(task.id, this.lost.signal, (change) => {
      if (change === 'cancel') this.cancelled.abort();
      if (change === 'message') this.inbox.wake();
    });
  }

  async run(): Promise<void> {
    try {
      for (let failures = 0; !this.#isOver(); ) {
        const hasReturned = await this.#runSkill();
        if (this.#isOver()) break;
        if (hasReturned && this.cancelled.signal.aborted) await this.#report({ state: 'canceled' });
        // A run that failed while NATS was down does not count towards MAX_FAILED_RUNS.
        else if (this.#core.bus.connected && ++failures === MAX_FAILED_RUNS) await this.#report(FAILED);
        else await pause(RETRY_AFTER_MS * Math.max(1, failures), this.lost.signal);
      }
    } catch (error) {
      if (!this.lost.signal.aborted) throw error;
    } finally {
      this.lost.abort();
    }
  }

  #isOver(): boolean {
    return this.lost.signal.aborted || isFinal(this.task.state);
  }

  async #runSkill(): Promise<boolean> {
    const { id, context_id, skill, opening, memory, state } = this.task;
    const run = childController(this.lost.signal);
    const task: SkillTask = {
      id,
      contextId: context_id,
      ...opening,
      memory,
      state,
      nextMessage: (until) => this.#nextMessage([run.signal, ...(until ? [until] : [])]),
      waitingMessage: () => this.#waitingMessage(),
      report: async (report) => {
        run.signal.throwIfAborted();
        await this.#report(report);
      },
      cancelled: this.cancelled.signal,
      lost: run.signal,
    };
    try {
      await this.#core.skills.run(skill, task);
      return true;
    } catch (error) {
      if (!this.#isOver()) this.#core.log.error({ err: error, task: id }, `The skill "${skill}" failed`);
      return false;
    } finally {
      run.abort();
      await this.#writes;
    }
  }

  #report(report: Report): Promise<void> {
    const { store, notifications, outbox } = this.#core;
    const reportId = randomUUID();
    const written = this.#writes.then(async () => {
      const before = this.task;
      const task = await this.#withRetry(() =>
        store.transact((db) => writeReport(db, before, reportId, report)),
      );
      if (!task) {
        this.lost.abort();
        throw new Error('This replica no longer holds the lease on the task.');
      }
      this.task = task;
      if (task.is_cancelled) this.cancelled.abort();
      if (task.last_seq === before.last_seq) return;
      notifications.notify(task.id, 'report');
      if (task.has_webhooks) outbox.wake();
    });
    this.#writes = written.catch(() => {});
    return written;
  }

  async #nextMessage(signals: AbortSignal[]): Promise<InboxMessage | null> {
    const waiting = childController(this.cancelled.signal, ...signals);
    try {
      while (!waiting.signal.aborted) {
        const message = await this.#waitingMessage();
        if (message && !waiting.signal.aborted) return message;
        await this.inbox.wait(INBOX_POLL_MS, waiting.signal);
      }
    } catch (error) {
      if (!waiting.signal.aborted) throw error;
    } finally {
      waiting.abort();
    }
    return null;
  }

  async #waitingMessage(): Promise<InboxMessage | null> {
    await this.#writes;
    const found = await this.#withRetry(async () => readInbox(await this.#core.store.open(), this.task));
    return found ? { seq: found.seq, parts: Message.fromJSON(found.body).parts.map(toPlainPart) } : null;
  }

  /** Retries a query. Attempts while Postgres is down are not counted, and stop when the task's lease expires. */
  async #withRetry<Value>(query: () => Promise<Value>): Promise<Value> {
    for (let attempts = 0; ; await pause(RETRY_AFTER_MS, this.lost.signal)) {
      this.lost.signal.throwIfAborted();
      try {
        return await query();
      } catch (error) {
        if (!(await this.#core.store.check()) && ++attempts === MAX_QUERY_ATTEMPTS) throw error;
      }
    }
  }
}
