import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';
import { childController, onAbort } from '#kit';

/** Keeps proxies from closing a quiet stream. */
const HEARTBEAT_EVERY_MS = 15_000;
const RECONNECT_AFTER_MS = 1000;
/** A viewer this far behind is dropped, and resumes by id. */
const MAX_UNSENT_BYTES = 4 * 1024 * 1024;

/** A response of server-sent events. Until `begin`, the route can still answer in any other way. */
export class EventStream {
  readonly #reply: FastifyReply;
  readonly #response: ServerResponse;
  readonly #closed: AbortController;

  constructor(reply: FastifyReply, stopping: AbortSignal) {
    this.#reply = reply;
    this.#response = reply.raw;
    this.#closed = childController(stopping);
    if (reply.raw.destroyed) this.end();
    reply.raw.once('close', () => this.end());
  }

  /** Aborts when the response is over, the viewer has left or the gateway stops. */
  get signal(): AbortSignal {
    return this.#closed.signal;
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
    this.send(`retry: ${RECONNECT_AFTER_MS}\n\n`);
    const heartbeat = setInterval(() => this.send(':\n\n'), HEARTBEAT_EVERY_MS);
    onAbort(this.signal, () => {
      clearInterval(heartbeat);
      this.#response.end();
    });
  }

  send(text: string): void {
    if (this.signal.aborted || text === '') return;
    if (this.#response.writableLength > MAX_UNSENT_BYTES) this.#response.destroy();
    else this.#response.write(text);
  }

  /** Resolves once the viewer has taken what was sent, or has left. */
  async drained(): Promise<void> {
    if (!this.#response.writableNeedDrain) return;
    await once(this.#response, 'drain', { signal: this.signal }).catch(() => {});
  }

  end(): void {
    this.#closed.abort();
  }
}
