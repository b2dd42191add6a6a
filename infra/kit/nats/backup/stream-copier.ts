/** Copies streams out of a server and back in, through the server's own snapshots, which keep sequences and times. */
import { connect, createInbox, ErrorCode, type JetStreamManager, type NatsConnection, NatsError } from 'nats';
import { z } from 'zod';
import { healthRequest, SERVICE_NAMES, type ServiceName } from '#contracts';
import { connectionOptions, INBOX_PREFIX } from '../bus.ts';
import { nullOn, STREAM_NOT_FOUND } from '../errors.ts';
import { subjectOf } from '../requests.ts';
import { checkReplicas } from '../streams.ts';
import { type ConsumerPosition, readPositions, restorePosition } from './consumer-positions.ts';

const API_TIMEOUT_MS = 30_000;
/** The timeout of a restore's last request, which NATS answers only once it has unpacked the whole stream. */
const UNPACK_TIMEOUT_MS = 3_600_000;
const HEALTH_TIMEOUT_MS = 3000;
const UPLOAD_BYTES = 256 * 1024;
const DELETES_AT_ONCE = 256;

export const snapshotHeadSchema = z.object({
  config: z.looseObject({ name: z.string() }),
  state: z.looseObject({ messages: z.int(), first_seq: z.int(), last_seq: z.int() }),
});
export type SnapshotHead = z.infer<typeof snapshotHeadSchema>;

const answerSchema = z.looseObject({ error: z.object({ description: z.string() }).optional() });

/** A connection for backups. Unlike a `Bus`, it creates no streams and does not reconnect. */
export class StreamCopier {
  readonly #nats: NatsConnection;
  readonly #manager: JetStreamManager;

  private constructor(nats: NatsConnection, manager: JetStreamManager) {
    this.#nats = nats;
    this.#manager = manager;
  }

  static async connect(urls: readonly string[]): Promise<StreamCopier> {
    const patient = { timeout: API_TIMEOUT_MS, pingInterval: API_TIMEOUT_MS };
    const nats = await connect({ ...connectionOptions(urls, 'agora-backup'), ...patient });
    try {
      return new StreamCopier(nats, await nats.jetstreamManager({ timeout: API_TIMEOUT_MS }));
    } catch (error) {
      await nats.close();
      throw error;
    }
  }

  close(): Promise<void> {
    return this.#nats.close();
  }

  checkReplicas(replicas: number): void {
    checkReplicas(this.#nats, replicas);
  }

  /** The services that are connected to NATS, including any that are too stalled to answer. */
  async runningServices(): Promise<ServiceName[]> {
    const asked = SERVICE_NAMES.map((name) =>
      this.#nats.request(subjectOf(healthRequest(name)), 'null', { timeout: HEALTH_TIMEOUT_MS }).then(
        () => [name],
        (error: unknown) =>
          error instanceof NatsError && error.code === ErrorCode.NoResponders ? [] : [name],
      ),
    );
    return (await Promise.all(asked)).flat();
  }

  /** A stream's range of sequence numbers and its number of replicas, or null if there is no such stream. */
  async describe(stream: string): Promise<{ firstSeq: number; lastSeq: number; replicas: number } | null> {
    const info = await nullOn(STREAM_NOT_FOUND, this.#manager.streams.info(stream));
    return (
      info && {
        firstSeq: info.state.first_seq,
        lastSeq: info.state.last_seq,
        replicas: info.config.num_replicas,
      }
    );
  }

  positions(stream: string): Promise<ConsumerPosition[]> {
    return readPositions(this.#manager, stream);
  }

  restorePosition(stream: string, position: ConsumerPosition): Promise<void> {
    return restorePosition(this.#manager, stream, position);
  }

  /** Starts a stream's snapshot. Read the chunks without delay, because NATS gives up on a stalled reader. */
  async snapshot(stream: string): Promise<{ head: SnapshotHead; chunks: AsyncIterable<Uint8Array> }> {
    const inbox = createInbox(INBOX_PREFIX);
    const messages = this.#nats.subscribe(inbox);
    const request = JSON.stringify({ deliver_subject: inbox, no_consumers: true });
    const head = snapshotHeadSchema.parse(await this.#ask(`$JS.API.STREAM.SNAPSHOT.${stream}`, request));
    async function* chunks(): AsyncGenerator<Uint8Array> {
      // A cluster's node that dies during the snapshot sends no error, so a timeout is needed.
      const silence = setTimeout(() => messages.unsubscribe(), API_TIMEOUT_MS);
      try {
        for await (const message of messages) {
          const { code = 0, description = '' } = message.headers ?? {};
          if (code >= 300)
            throw new Error(`NATS broke off its snapshot of ${stream}: ${code} ${description}`);
          if (message.data.length === 0) return;
          yield message.data;
          message.respond();
          silence.refresh();
        }
      } finally {
        clearTimeout(silence);
      }
      throw new Error(`NATS went away during its snapshot of ${stream}.`);
    }
    return { head, chunks: chunks() };
  }

  async restore(
    head: SnapshotHead,
    chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
    replicas: number,
  ): Promise<void> {
    const config = { ...head.config, num_replicas: replicas };
    const opened = await this.#ask(
      `$JS.API.STREAM.RESTORE.${config.name}`,
      JSON.stringify({ config, state: head.state }),
    );
    const { deliver_subject: upload } = z.object({ deliver_subject: z.string() }).parse(opened);
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += UPLOAD_BYTES) {
        const answer = await this.#nats.request(upload, chunk.subarray(at, at + UPLOAD_BYTES), {
          timeout: API_TIMEOUT_MS,
        });
        if (answer.data.length > 0) throw new Error(`NATS refused ${config.name}: ${answer.string()}`);
      }
    }
    await this.#ask(upload, '', UNPACK_TIMEOUT_MS);
  }

  /** Deletes the messages after `seq`. Their sequence numbers are not reused. */
  async cutBehind(stream: string, seq: number): Promise<void> {
    const { streams } = this.#manager;
    const { state } = await streams.info(stream);
    for (let from = Math.max(seq + 1, state.first_seq); from <= state.last_seq; from += DELETES_AT_ONCE) {
      const length = Math.min(DELETES_AT_ONCE, state.last_seq - from + 1);
      await Promise.all(Array.from({ length }, (_, i) => streams.deleteMessage(stream, from + i, false)));
    }
  }

  async delete(stream: string): Promise<void> {
    await nullOn(STREAM_NOT_FOUND, this.#manager.streams.delete(stream));
  }

  // Calls JetStream's API directly, because the client has no method for snapshots.
  async #ask(subject: string, body: string, timeout = API_TIMEOUT_MS): Promise<unknown> {
    const answer = answerSchema.parse((await this.#nats.request(subject, body, { timeout })).json());
    if (answer.error) throw new Error(`NATS refused ${subject}: ${answer.error.description}`);
    return answer;
  }
}
