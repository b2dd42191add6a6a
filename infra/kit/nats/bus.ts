/**
 * The connection to NATS. The client's automatic reconnection is off: each connection is a new `Link`, and all work
 * started on a link ends with it. So a job is never acknowledged after a restart of NATS, when its sequence may belong
 * to another job, and a request fails as soon as the connection is lost.
 */

import { createHmac } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import {
  type ConnectionOptions,
  connect,
  type JetStreamClient,
  type JetStreamManager,
  type NatsConnection,
} from 'nats';
import { childController, pause, waitBriefly } from '../async/async.ts';
import { type Logger, messageOf } from '../telemetry/logger.ts';
import { Metrics } from '../telemetry/metrics.ts';
import type { Tracer } from '../telemetry/otel-tracer.ts';
import { LivenessResponder } from './liveness.ts';
import { declareStreams, ensureSecrets, type Secrets } from './streams.ts';

const RECONNECT_EVERY_MS = 250;
const CONNECT_TIMEOUT_MS = 3000;
const PING_EVERY_MS = 2000;
const MAX_UNANSWERED_PINGS = 4;
const RESTART_TASK_AFTER_MS = 500;
/** The prefix of our reply subjects. The default, `_INBOX`, is open to NATS's login for outside programs. */
export const INBOX_PREFIX = '_AGORA_INBOX';

export interface Link {
  nats: NatsConnection;
  jetstream: JetStreamClient;
  manager: JetStreamManager;
  openedAt: number;
  /** The name in NATS of one of our consumers. It has a secret suffix, so outside programs cannot guess it. */
  consumerName(name: string): string;
  /**
   * Derives a secret from the text. Every replica derives the same one, so it need not be stored. Backups leave out
   * the key, so the result changes after a restore.
   */
  secretFor(text: string): string;
  /** Like `secretFor`, but from a key that backups hold. Only `isTokenFor` may use it. */
  backedUpSecretFor(text: string): string;
  /** Aborts when this connection is lost. */
  signal: AbortSignal;
}

export class BusDownError extends Error {
  override name = 'BusDownError';
  override message = 'NATS is not reachable';
}

export class Bus {
  readonly log: Logger;
  readonly metrics = new Metrics();
  /** Null while tracing is off. */
  tracer: Tracer | null = null;
  readonly liveness = new LivenessResponder();
  readonly #closing = childController();
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #reconnecting: Promise<void>;
  readonly #replicas: number | undefined;
  #link: Link | null = null;
  #secrets: Secrets | null = null;
  #problem: string | null = null;

  /** Starts connecting, and reconnects until `close` is called. */
  constructor(urls: readonly string[], name: string, log: Logger, replicas?: number) {
    this.log = log;
    this.#replicas = replicas;
    this.#reconnecting = this.#stayConnected(connectionOptions(urls, name));
  }

  get connected(): boolean {
    return this.#link !== null;
  }

  /** The current connection. Throws `BusDownError` when there is none. */
  get link(): Link {
    if (!this.#link) throw new BusDownError();
    return this.#link;
  }

  /** Keeps a task running until the signal aborts: it restarts when it ends, fails or loses its connection. */
  async keep(
    label: string,
    signal: AbortSignal,
    task: (link: Link, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const kept = childController(signal, this.#closing.signal);
    while (!kept.signal.aborted) {
      const link = this.#link;
      if (!link) {
        await this.nextLink(kept.signal);
        continue;
      }
      const run = childController(kept.signal, link.signal);
      try {
        await task(link, run.signal);
      } catch (error) {
        if (!link.nats.isClosed() && !run.signal.aborted)
          this.log.warn(`${label} failed: ${messageOf(error)}`);
      }
      await pause(RESTART_TASK_AFTER_MS, run.signal);
      run.abort();
    }
  }

  /** Resolves once there is a connection, or the signal aborts. */
  async nextLink(signal: AbortSignal): Promise<void> {
    if (!this.#link) await once(this.#events, 'link', { signal }).catch(() => {});
  }

  async close(): Promise<void> {
    this.#closing.abort();
    const nats = this.#link?.nats;
    // The client never settles a flush if the connection closes first.
    if (nats) await waitBriefly(nats.flush());
    await nats?.close();
    await this.#reconnecting;
  }

  async #stayConnected(options: ConnectionOptions): Promise<void> {
    while (!this.#closing.signal.aborted) {
      try {
        await this.#hold(await connect(options));
      } catch (error) {
        const cause = messageOf(error);
        if (cause !== this.#problem) this.log.warn(`Waiting for NATS at ${options.servers}: ${cause}`);
        this.#problem = cause;
      }
      await pause(RECONNECT_EVERY_MS, this.#closing.signal);
    }
  }

  async #hold(nats: NatsConnection): Promise<void> {
    const lost = childController();
    this.liveness.moveTo(nats);
    try {
      // After losing a node, a cluster answers no request about streams until it has elected leaders. Runners must
      // renew their leases sooner than that, so on a reconnection the streams are checked in the background.
      const isRejoining = Boolean(nats.info?.cluster) && this.#secrets !== null;
      if (!isRejoining || !this.#secrets) this.#secrets = await this.#declare(nats);
      const link = await linkOf(nats, this.#secrets, lost.signal);
      if (this.#closing.signal.aborted) return;
      this.#link = link;
      this.#problem = null;
      this.log.info('Connected to NATS');
      this.#events.emit('link');
      if (isRejoining) void this.#confirmStreams(link);
      await nats.closed();
      if (!this.#closing.signal.aborted) this.log.warn('Lost the connection to NATS');
    } finally {
      this.#link = null;
      lost.abort();
      await nats.close();
    }
  }

  async #declare(nats: NatsConnection): Promise<Secrets> {
    await declareStreams(nats, this.#replicas);
    return ensureSecrets(nats.jetstream());
  }

  /** Checks the streams after a reconnection, and connects again if the cluster's data has been replaced. */
  async #confirmStreams({ nats, signal }: Link): Promise<void> {
    while (!signal.aborted) {
      const secrets = await this.#declare(nats).catch(() => null);
      if (isDeepStrictEqual(secrets, this.#secrets)) return;
      if (secrets !== null) {
        this.#secrets = secrets;
        return nats.close();
      }
      await pause(RESTART_TASK_AFTER_MS, signal);
    }
  }
}

async function linkOf(nats: NatsConnection, secrets: Secrets, signal: AbortSignal): Promise<Link> {
  const sign = (key: string, text: string): string =>
    createHmac('sha256', key).update(text).digest('base64url');
  return {
    nats,
    jetstream: nats.jetstream(),
    manager: await nats.jetstreamManager({ checkAPI: false }),
    consumerName: (name) => `${name}_${secrets.consumers}`,
    secretFor: (text) => sign(secrets.services, text),
    backedUpSecretFor: (text) => sign(secrets.consumers, text),
    openedAt: Date.now(),
    signal,
  };
}

export function connectionOptions(urls: readonly string[], name: string): ConnectionOptions {
  const parsed = urls.map((url) => new URL(url));
  const { username = '', password = '', protocol } = parsed[0] ?? {};
  const [user, pass] = [decodeURIComponent(username), decodeURIComponent(password)];
  return {
    name,
    servers: parsed.map((url) => url.host),
    ...(pass ? { user, pass } : user && { token: user }),
    ...(protocol === 'tls:' && { tls: {} }),
    reconnect: false,
    timeout: CONNECT_TIMEOUT_MS,
    pingInterval: PING_EVERY_MS,
    maxPingOut: MAX_UNANSWERED_PINGS,
    inboxPrefix: INBOX_PREFIX,
    noAsyncTraces: true,
  };
}
