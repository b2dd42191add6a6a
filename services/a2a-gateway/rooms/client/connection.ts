/**
 * One connection to a Playground's `/bot`. The protocol has no request ids, so commands go one at a time, and the first
 * matching event is the answer. A timeout closes the connection, so that a late answer is not misread.
 */
import type { WebSocket } from 'ws';
import { accept, type BotCommand, type PlaygroundEvent, type Result, refuse } from '#contracts';
import { aborted, childController, pause } from '#kit';
import { Pacer } from './pacer.ts';
import type { Endpoint } from './playground.ts';
import { openSocket } from './socket.ts';

const ANSWER_WITHIN_MS = 8000;
const CLOSE_WITHIN_MS = 1000;
const MAX_RATE_LIMITED_TRIES = 4;

/** The expected event, the Playground's error event, or `lost` if the command's outcome is unknown. */
export type Answer = PlaygroundEvent | { type: 'lost' };

export class Connection {
  readonly #ended = childController();
  readonly #pacer = new Pacer();
  #socket!: WebSocket;
  #selfId: string | null = null;
  #awaiting: ((event: PlaygroundEvent) => void) | null = null;

  static async open(
    endpoint: Endpoint,
    onEvent: (event: PlaygroundEvent) => void,
  ): Promise<Result<Connection>> {
    const connection = new Connection();
    const socket = await openSocket(endpoint, (event) => {
      if (event.type === 'connected') connection.#selfId = event.agent.id;
      onEvent(event);
      connection.#awaiting?.(event);
    });
    if (!socket.ok) return socket;
    connection.#socket = socket.value.once('close', () => connection.#ended.abort());
    return accept(connection);
  }

  get ended(): AbortSignal {
    return this.#ended.signal;
  }

  /** Sends a command and returns its answer. Await the answer before sending the next command. */
  async send(command: BotCommand): Promise<Answer> {
    if (command.type === 'auth') return this.#exchange(command);
    for (let tries = 1; ; tries++) {
      await this.#pace();
      const answer = await this.#exchange(command);
      const isTooFast = answer.type === 'error' && answer.code === 'RATE_LIMITED';
      if (!isTooFast || tries === MAX_RATE_LIMITED_TRIES) return answer;
      this.#pacer.empty(Date.now());
    }
  }

  async close(): Promise<void> {
    this.#socket.close();
    await pause(CLOSE_WITHIN_MS, this.ended);
    this.#socket.terminate();
    await aborted(this.ended);
  }

  async #pace(): Promise<void> {
    while (!this.ended.aborted) {
      const waitMs = this.#pacer.take(Date.now());
      if (waitMs === 0) return;
      await pause(waitMs, this.ended);
    }
  }

  async #exchange(command: BotCommand): Promise<Answer> {
    const waiting = childController(this.ended);
    let answer: Answer = { type: 'lost' };
    this.#awaiting = (event): void => {
      if (waiting.signal.aborted || !answers(event, command, this.#selfId)) return;
      answer = event;
      waiting.abort();
    };
    this.#socket.send(JSON.stringify(command), () => {});
    await pause(ANSWER_WITHIN_MS, waiting.signal);
    if (!waiting.signal.aborted) {
      this.#socket.terminate();
      this.#ended.abort();
    }
    return answer;
  }
}

function answers(event: PlaygroundEvent, command: BotCommand, selfId: string | null): boolean {
  if (event.type === 'error') return true;
  if (event.type === 'message')
    return event.message.type === command.type && event.message.agentId === selfId;
  if (event.type === 'room') return command.type === 'look' || command.type === 'go';
  return event.type === (command.type === 'auth' ? 'connected' : command.type);
}

const STATUS_OF_CODE: Record<string, number> = {
  AUTH_FAILED: 403,
  ALREADY_CONNECTED: 409,
  ROOM_NOT_FOUND: 404,
  EXIT_NOT_FOUND: 404,
  AGENT_NOT_FOUND: 404,
  RATE_LIMITED: 429,
  INVALID_MESSAGE: 400,
};
const MAX_REASON_CHARS = 1000;

/** Converts an error event or a lost command into a refusal. */
export function refusalOf(answer: Answer): Result<never> {
  return answer.type === 'error'
    ? refuse(STATUS_OF_CODE[answer.code] ?? 503, answer.message.slice(0, MAX_REASON_CHARS))
    : refuse(503, 'The connection to the Playground was lost. Try again shortly.');
}
