/** The dashboard's sign-ins. They are stored in NATS, so that signing out holds on every replica and after a restart. */
import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { SESSIONS_BUCKET } from '#contracts';
import { Bucket, type Bus, hashOf, pause, within } from '#kit';

const READ_WITHIN_MS = 1000;
const SWEEP_EVERY_MS = 60_000;

export class Sessions {
  readonly #bucket: Bucket<{ version: 1; expires_at: number }>;
  /** A local copy of each session's expiry time, kept up to date by watching the bucket. */
  readonly #expiries = new Map<string, number>();
  /** The session of each open event stream and WebSocket. */
  readonly #streams = new Map<Socket, string>();

  constructor(bus: Bus) {
    this.#bucket = new Bucket(bus, SESSIONS_BUCKET);
  }

  /** Watches the sessions until the signal aborts, and closes the streams of each session that ends. */
  async run(signal: AbortSignal): Promise<void> {
    const watching = this.#bucket.watch(signal, {
      onLoading: () => {},
      onEntry: (key, { value }) => (value ? this.#expiries.set(key, value.expires_at) : this.#forget(key)),
      onLoaded: () => {},
    });
    while (!signal.aborted) {
      for (const [key, expiresAt] of this.#expiries) if (expiresAt <= Date.now()) this.#forget(key);
      await pause(SWEEP_EVERY_MS, signal);
    }
    await watching;
  }

  /** Creates a session and returns its id. */
  async begin(): Promise<string> {
    const id = randomUUID();
    await this.#bucket.put(hashOf(id), { version: 1, expires_at: Date.now() + SESSIONS_BUCKET.ttlMs });
    return id;
  }

  async end(id: string): Promise<void> {
    await this.#bucket.delete(hashOf(id));
    this.#forget(hashOf(id));
  }

  /**
   * Whether the session exists and has not expired. While NATS is down the local copy answers, so the System page still
   * opens.
   */
  async isLive(id: string): Promise<boolean> {
    const key = hashOf(id);
    const reading = this.#bucket.get(key).then(
      (entry) => entry?.value.expires_at ?? 0,
      () => undefined,
    );
    const expiresAt = (await within(READ_WITHIN_MS, reading, undefined)) ?? this.#expiries.get(key) ?? 0;
    return expiresAt > Date.now();
  }

  /** Closes the socket if the session ends before the response does. A WebSocket's response never ends. */
  closeWith(id: string, socket: Socket, response: ServerResponse): void {
    if (socket.destroyed) return;
    const release = (): void => {
      this.#streams.delete(socket);
      socket.off('close', release);
    };
    this.#streams.set(socket, hashOf(id));
    socket.once('close', release);
    response.once('finish', release);
  }

  #forget(key: string): void {
    this.#expiries.delete(key);
    for (const [socket, session] of this.#streams) if (session === key) socket.destroy();
  }
}
