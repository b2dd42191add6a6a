/** Moves jobs that are unreadable or keep failing to the dead-letter queue. */
import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Msg } from 'nats';
import type { DeadLetterReason, QueueSpec } from '#contracts';
import { messageOf } from '../../telemetry/logger.ts';
import type { Bus } from '../bus.ts';
import { DeadLetterQueue, MAX_TRIES } from '../dead-letter-queue.ts';
import { causeOf } from '../decode.ts';
import { isOutage } from '../failures.ts';
import { parseAckSubject } from './ack-subject.ts';

const MAX_TRACKED_FAILURES = 1000;

export class JobTriage {
  readonly #bus: Bus;
  readonly #spec: QueueSpec<unknown, unknown>;
  #failures: LRUCache<string, number> | null = null;

  constructor(bus: Bus, spec: QueueSpec<unknown, unknown>) {
    this.#spec = spec;
    this.#bus = bus;
  }

  /** Counts a failure, and returns whether the job has now become a dead letter. */
  async failed(job: Msg, error: unknown): Promise<boolean> {
    if (isOutage(error)) return false;
    this.#failures ??= new LRUCache({ max: MAX_TRACKED_FAILURES });
    const failures = (this.#failures.get(job.subject) ?? 0) + 1;
    this.#failures.set(job.subject, failures);
    return failures >= MAX_TRIES && this.deadLetter(job, 'failed', causeOf(error));
  }

  async deadLetter({ subject, reply, data }: Msg, reason: DeadLetterReason, error: string): Promise<boolean> {
    // A job that is issued again has a new sequence and receipt, so the key is a hash of the job without them.
    const content = Buffer.from(data)
      .toString('latin1')
      .replace(/"\$JS\.ACK\.[\w.-]+"/, '');
    const key = createHash('sha256').update(`${subject} ${content}`).digest('hex').slice(0, 16);
    const message = { subject, data, seq: parseAckSubject(reply).seq };
    const { stream, worker } = this.#spec;
    try {
      await new DeadLetterQueue(this.#bus).keep({ stream, consumer: worker, key, message, reason, error });
      return true;
    } catch (cause) {
      this.#bus.log.error({ subject }, `Could not set a job aside: ${messageOf(cause)}`);
      return false;
    }
  }
}
