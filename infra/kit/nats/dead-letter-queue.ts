import {
  accept,
  DEAD_LETTER_BYTES,
  DEAD_LETTERS_BUCKET,
  type DeadLetter,
  type DeadLetterReason,
  LISTENERS,
  MAX_DEAD_LETTERS,
  QUEUES,
  RETRY_CHANNEL,
  type Result,
  refuse,
} from '#contracts';
import { Bucket, type Entry } from './bucket.ts';
import type { Bus } from './bus.ts';
import { Channel } from './channel.ts';
import { nullOn, STORE_REFUSED } from './errors.ts';
import { OutageError } from './failures.ts';
/** How many times a handler may fail on one message before the message becomes a dead letter. */
export const MAX_TRIES = 3;
const PIECE_BYTES = 512 * 1024;
const MAX_ERROR_CHARACTERS = 1000;

export interface NewDeadLetter {
  stream: string;
  consumer: string;
  /** Identifies the message in place of its sequence, which is new each time that a job is issued. */
  key?: string;
  message: { subject: string; seq: number; data: Uint8Array };
  reason: DeadLetterReason;
  error: string;
}

/** Stores the messages that a service could not handle, until the operator retries or drops them. */
export class DeadLetterQueue {
  readonly #bus: Bus;
  readonly #about: Bucket<DeadLetter>;
  readonly #bytes: Bucket<{ version: 1; base64: string }>;
  readonly #capacity: number;

  constructor(bus: Bus, capacity: number = MAX_DEAD_LETTERS) {
    this.#bus = bus;
    this.#about = new Bucket(bus, DEAD_LETTERS_BUCKET);
    this.#bytes = new Bucket(bus, DEAD_LETTER_BYTES);
    this.#capacity = capacity;
  }

  /** Stores and logs a message, unless it is already stored. If this throws, do not acknowledge the message. */
  async keep({ stream, consumer, key, message, reason, error }: NewDeadLetter): Promise<void> {
    const { subject, seq, data } = message;
    const id = `${stream}.${consumer}.${key ?? seq}`;
    const kept = await this.#about.keys('about.');
    if (kept.includes(`about.${id}`)) return;
    if (kept.length >= this.#capacity)
      throw new OutageError(`${kept.length} messages are set aside, which is the limit. Retry or drop some.`);
    for (const [piece, name] of piecesOf(id, data.length).entries()) {
      const bytes = Buffer.from(data.subarray(piece * PIECE_BYTES, (piece + 1) * PIECE_BYTES));
      await this.#bytes.put(name, { version: 1, base64: bytes.toString('base64') });
    }
    const where = { id, stream, consumer, subject, seq };
    const about: DeadLetter = {
      version: 1,
      ...where,
      reason,
      error: error.slice(0, MAX_ERROR_CHARACTERS),
      size_bytes: data.length,
      set_aside_at: new Date().toISOString(),
      status: 'waiting',
      retries: 0,
    };
    if (await this.#about.replace(`about.${id}`, about, 0))
      this.#bus.log.error({ ...where, reason }, `Set aside a message: ${about.error}`);
  }

  /** Newest first. */
  async list(): Promise<DeadLetter[]> {
    const all = (await this.#about.entries('about.')).map(({ value }) => value);
    return all.sort((a, b) => b.set_aside_at.localeCompare(a.set_aside_at) || a.id.localeCompare(b.id));
  }

  of(stream: string, consumer: string): Promise<Entry<DeadLetter>[]> {
    return this.#about.entries(`about.${stream}.${consumer}.`);
  }

  async bytesOf(id: string): Promise<Result<Buffer>> {
    const about = await this.#about.get(`about.${id}`);
    if (!about) return unknown(id);
    const pieces = await Promise.all(
      piecesOf(id, about.value.size_bytes).map((name) => this.#bytes.get(name)),
    );
    const bytes = Buffer.concat(pieces.map((piece) => Buffer.from(piece?.value.base64 ?? '', 'base64')));
    return bytes.length === about.value.size_bytes ? accept(bytes) : unknown(id);
  }

  /** Retries a dead letter. A job is queued again, and an event is marked for its consumer, which may be down now. */
  async retry(id: string): Promise<Result<DeadLetter>> {
    const about = await this.#about.get(`about.${id}`);
    if (!about) return unknown(id);
    const { stream, consumer, status } = about.value;
    if (consumer === LISTENERS)
      return refuse(409, `${stream} is only listened to, so no service would take ${id} again. Drop it.`);
    const retrying: DeadLetter = { ...about.value, status: 'retrying' };
    if (QUEUES.some((queue) => queue.stream === stream)) return this.#queueAgain(retrying);
    if (status === 'waiting') await this.#about.replace(`about.${id}`, retrying, about.revision);
    new Channel(this.#bus, RETRY_CHANNEL).publish(stream, null);
    return accept(retrying);
  }

  async failedAgain({ value, revision }: Entry<DeadLetter>, error: string): Promise<void> {
    const about: DeadLetter = {
      ...value,
      error: error.slice(0, MAX_ERROR_CHARACTERS),
      status: 'waiting',
      retries: value.retries + 1,
    };
    if (await this.#about.replace(`about.${value.id}`, about, revision))
      this.#bus.log.error({ id: value.id }, `A message that was set aside failed again: ${about.error}`);
  }

  async drop(id: string): Promise<Result<DeadLetter>> {
    const about = await this.#about.get(`about.${id}`);
    if (!about) return unknown(id);
    // Delete the metadata last, so that a crash never leaves bytes that no entry refers to.
    for (const name of piecesOf(id, about.value.size_bytes)) await this.#bytes.purge(name);
    await this.#about.purge(`about.${id}`);
    return accept(about.value);
  }

  /**
   * Drops the dead letter before queueing its job, so that a new failure of the job can be stored under the same id.
   */
  async #queueAgain(about: DeadLetter): Promise<Result<DeadLetter>> {
    const bytes = await this.bytesOf(about.id);
    if (!bytes.ok) return bytes;
    await this.drop(about.id);
    await nullOn(STORE_REFUSED, this.#bus.link.jetstream.publish(about.subject, bytes.value));
    return accept(about);
  }
}

function piecesOf(id: string, sizeBytes: number): string[] {
  return Array.from({ length: Math.ceil(sizeBytes / PIECE_BYTES) }, (_, piece) => `bytes.${id}.${piece}`);
}

function unknown(id: string): Result<never> {
  return refuse(404, `No message ${id} is set aside. GET /api/system/set-aside lists them.`);
}
