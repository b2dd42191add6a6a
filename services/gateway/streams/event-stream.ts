import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';
import { childController, onAbort } from '#kit';
import { writeShared } from './write-shared.ts';

const RECONNECT_AFTER_MS = 1000;
const SWEEP_EVERY_MS = 1000;
/** A quiet stream gets a heartbeat after this many sweeps, which keeps proxies from closing the stream. */
export const HEARTBEAT_AFTER_SWEEPS = 15;
/** A viewer with this many unsent bytes is disconnected, and can resume from its last event id. */
export const MAX_UNSENT_BYTES = 4 * 1024 * 1024;
/** When the unsent bytes of all viewers exceed this total, the viewers with the most are disconnected. */
export const MAX_UNSENT_BYTES_OF_ALL = 32 * 1024 * 1024;
/** A fixed abort reason. Without one, each abort would build an Error with a stack trace, which is slow. */
const OVER = 'The stream is over.';

type Reply = Pick<FastifyReply, 'raw' | 'hijack'>;

/** All of a gateway's SSE streams. They share one timer and one abort listener. */
export class EventStreams {
  readonly #streams = new Set<EventStream>();
  readonly #stopping: AbortSignal;

  constructor(stopping: AbortSignal) {
    this.#stopping = stopping;
    const sweeps = setInterval(() => this.sweep(), SWEEP_EVERY_MS).unref();
    onAbort(stopping, () => {
      clearInterval(sweeps);
      for (const stream of this.#streams) stream.end();
    });
  }

  get size(): number {
    return this.#streams.size;
  }

  open(reply: Reply): EventStream {
    const stream = new EventStream(reply);
    if (reply.raw.destroyed || this.#stopping.aborted) {
      stream.end();
      return stream;
    }
    // Track the stream until its response closes, because an ended stream may still hold unsent bytes.
    this.#streams.add(stream);
    reply.raw.once('close', () => this.#forget(stream));
    return stream;
  }

  /** Sends the heartbeats that are due, and enforces MAX_UNSENT_BYTES_OF_ALL. */
  sweep(): void {
    const behind: EventStream[] = [];
    for (const stream of this.#streams) {
      if (stream.isCutOff) this.#forget(stream);
      else if (stream.unsentBytes > 0) behind.push(stream);
      else stream.beat();
    }
    let unsentBytes = 0;
    for (const stream of behind.sort((a, b) => a.unsentBytes - b.unsentBytes)) {
      unsentBytes += stream.unsentBytes;
      if (unsentBytes > MAX_UNSENT_BYTES_OF_ALL) stream.drop();
    }
  }

  #forget(stream: EventStream): void {
    this.#streams.delete(stream);
    stream.end();
  }
}

/** One SSE response. Until `begin` is called, the route can still send an ordinary response or an error. */
export class EventStream {
  readonly #reply: Reply;
  readonly #response: ServerResponse;
  readonly #closed = childController();
  #isLive = false;
  #quietSweeps = 0;

  constructor(reply: Reply) {
    this.#reply = reply;
    this.#response = reply.raw;
  }

  /** Aborts when the response is over, the viewer has left or the gateway stops. */
  get signal(): AbortSignal {
    return this.#closed.signal;
  }

  get unsentBytes(): number {
    return this.#response.writableLength;
  }

  /** Whether the viewer has gone. It checks the socket, as a response queued behind a pipelined request never gets `close`. */
  get isCutOff(): boolean {
    return this.#response.req.socket.destroyed;
  }

  begin(): void {
    this.#reply.hijack();
    this.#response.writeHead(200, {
      'content-type': 'text/event-stream; charset=utf-8',
      'cache-control': 'no-cache, no-transform',
      'x-accel-buffering': 'no',
      'x-content-type-options': 'nosniff',
      connection: 'close',
    });
    this.#isLive = !this.signal.aborted;
    if (this.#isLive) this.send(`retry: ${RECONNECT_AFTER_MS}\n\n`);
    else this.#response.end();
  }

  /** Writes without waiting for the viewer. Viewers that are sent the same Buffer share one copy of it. */
  send(frames: string | Buffer): void {
    if (!this.#isLive || frames.length === 0) return;
    this.#quietSweeps = 0;
    if (this.unsentBytes > MAX_UNSENT_BYTES) this.drop();
    else if (typeof frames === 'string') this.#response.write(frames);
    else writeShared(this.#response, frames);
  }

  beat(): void {
    if (++this.#quietSweeps >= HEARTBEAT_AFTER_SWEEPS) this.send(':\n\n');
  }

  /** Resolves once the viewer has read what was sent, or has disconnected. */
  async drained(): Promise<void> {
    const outlet = this.#response.socket ?? this.#response;
    if (outlet.writableNeedDrain) await once(outlet, 'drain', { signal: this.signal }).catch(() => {});
  }

  end(): void {
    if (this.#isLive) this.#response.end();
    this.#isLive = false;
    this.#closed.abort(OVER);
  }

  /** Destroys the connection, which frees its unsent bytes. */
  drop(): void {
    this.#isLive = false;
    this.#response.req.socket.destroy();
    this.end();
  }
}
