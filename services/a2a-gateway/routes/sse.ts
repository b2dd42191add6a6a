import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { formatSSEErrorEvent, formatSSEEvent, SSE_HEADERS } from '@a2a-js/sdk';

/** A client that takes longer to read one frame is cut off. */
const MAX_STALL_MS = 60_000;

/** The next frame is read from the store only once the last has left, so a slow client holds one at most. */
export class EventStream {
  readonly #response: ServerResponse;
  readonly #signal: AbortSignal;

  constructor(response: ServerResponse, signal: AbortSignal) {
    this.#response = response;
    this.#signal = signal;
    response.writeHead(200, SSE_HEADERS);
  }

  /** Keeps a balancer from closing a quiet stream, which a client would take for the task's end. */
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
