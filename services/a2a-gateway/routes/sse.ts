import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { formatSSEErrorEvent, formatSSEEvent, SSE_HEADERS } from '@a2a-js/sdk';

/** A client that takes longer to read one frame is cut off. */
const MAX_STALL_MS = 60_000;

/** An SSE response. `send` waits for the client to read, so a slow client buffers at most one frame. */
export class EventStream {
  readonly #response: ServerResponse;
  readonly #signal: AbortSignal;

  constructor(response: ServerResponse, signal: AbortSignal) {
    this.#response = response;
    this.#signal = signal;
    response.writeHead(200, SSE_HEADERS);
  }

  /** Keeps a load balancer from closing a quiet stream, which a client would mistake for the task's end. */
  beat(): void {
    if (!this.#response.writableNeedDrain && !this.#response.writableEnded)
      this.#response.write(': heartbeat\n\n');
  }

  async send(frame: object): Promise<void> {
    if (this.#response.write(formatSSEEvent(frame))) return;
    const timer = setTimeout(() => this.#response.destroy(), MAX_STALL_MS);
    await once(this.#response, 'drain', { signal: this.#signal }).catch(() => {});
    clearTimeout(timer);
  }

  end(failure?: object): void {
    this.#response.end(failure && formatSSEErrorEvent(failure));
  }
}
