/** One WebSocket. It handles commands in order, and enforces the limits on a connection. */
import { WebSocket } from 'ws';
import type { PlaygroundEvent } from '#contracts';
import type { Logger } from '#kit';
import { type Denial, denialOfError, deny } from '../answer.ts';
import { LIMITS, type Limits } from '../config.ts';

export const CLOSE = { normal: 1000, goingAway: 1001, refused: 1008, tooBig: 1009, tryLater: 1013 };
/** With this many commands waiting, the socket is paused until all are answered. */
const MAX_WAITING_COMMANDS = 32;
const MAX_IGNORED_REFUSALS = 1000;

export type Handler = (frame: string, receivedAtMs: number) => Promise<Denial | null> | Denial | null;

function errorEvent({ code, message }: Denial): PlaygroundEvent {
  return { type: 'error', code, message };
}

/** `ws` closes a socket on an oversized frame without explaining. This class sends the protocol's error first. */
export class ExplainingSocket extends WebSocket {
  override close(code?: number, reason?: string | Buffer): void {
    if (code === CLOSE.tooBig && this.readyState === WebSocket.OPEN) {
      const denial = deny('INVALID_MESSAGE', `A frame may hold ${LIMITS.maxFrameBytes} bytes at most.`);
      this.send(JSON.stringify(errorEvent(denial)));
    }
    super.close(code, reason);
  }
}

export class Connection {
  /** True until the client has logged in. A spectator never does. */
  isAnonymous = true;
  readonly #socket: WebSocket;
  readonly #limits: Limits;
  readonly #log: Logger;
  #queue: Promise<void> = Promise.resolve();
  #waiting = 0;
  #refusals = 0;
  #isResponsive = true;
  #isEnded = false;

  constructor(socket: WebSocket, limits: Limits, log: Logger) {
    this.#socket = socket;
    this.#limits = limits;
    this.#log = log;
  }

  get isOpen(): boolean {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  /** Resolves once the socket has closed, and all that it sent before has been handled. */
  async serve(handler: Handler): Promise<void> {
    const socket = this.#socket;
    const pinging = setInterval(() => this.#ping(), this.#limits.pingEveryMs);
    socket.on('error', (error) => this.#log.debug({ err: error }, 'A socket failed'));
    socket.on('pong', () => {
      this.#isResponsive = true;
    });
    socket.on('message', (data) => {
      const receivedAtMs = performance.now();
      this.#isResponsive = true;
      if (++this.#waiting === MAX_WAITING_COMMANDS) socket.pause();
      this.#queue = this.#queue.then(async () => {
        if (!this.#isEnded) await this.#answer(() => handler(String(data), receivedAtMs));
        if (--this.#waiting === 0 && socket.isPaused) socket.resume();
      });
    });
    await new Promise((resolve) => socket.once('close', resolve));
    clearInterval(pinging);
    await this.#queue;
  }

  send(event: PlaygroundEvent): void {
    this.sendFrame(JSON.stringify(event));
  }

  sendFrame(frame: Buffer | string): void {
    if (!this.isOpen) return;
    if (this.#socket.bufferedAmount > this.#limits.maxUnsentBytes) this.#socket.terminate();
    else this.#socket.send(frame, { binary: false });
  }

  /** Sends the error, and closes the socket. */
  refuse(denial: Denial): void {
    this.send(errorEvent(denial));
    this.close(denial.code === 'UNAVAILABLE' ? CLOSE.tryLater : CLOSE.refused);
  }

  close(code: number): void {
    this.#isEnded = true;
    this.#socket.close(code);
  }

  async #answer(handle: () => ReturnType<Handler>): Promise<void> {
    let denial: Denial | null;
    try {
      denial = await handle();
    } catch (error) {
      denial = denialOfError(error, this.#log);
    }
    // A flooding client still succeeds now and then, so a success lowers the count by one instead of resetting it.
    if (denial?.code === 'RATE_LIMITED' || (denial && this.isAnonymous)) this.#refusals++;
    else this.#refusals = Math.max(0, this.#refusals - 1);
    if (denial && this.#refusals > MAX_IGNORED_REFUSALS) this.refuse(denial);
    else if (denial) this.send(errorEvent(denial));
  }

  #ping(): void {
    if (!this.#isResponsive && !this.#socket.isPaused) this.#socket.terminate();
    else if (this.isOpen) this.#socket.ping();
    this.#isResponsive = false;
  }
}
