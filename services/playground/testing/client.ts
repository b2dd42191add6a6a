import { once } from 'node:events';
import { vi } from 'vitest';
import { type ClientOptions, WebSocket } from 'ws';
import { playgroundEventSchema } from '#contracts';

// biome-ignore lint/suspicious/noExplicitAny: each test asserts the shape that it expects
export type Json = any;

export const WAITING = { timeout: 30_000, interval: 5 };

/** A bot or a spectator. It throws at a frame that is not of the wire format. */
export class Client {
  readonly socket: WebSocket;
  readonly events: Json[] = [];
  /** Gives the code. */
  readonly closed: Promise<number>;
  /** The member's, once it has logged in. */
  id = '';
  readonly #taken = new Set<Json>();

  private constructor(socket: WebSocket) {
    this.socket = socket;
    this.closed = new Promise((resolve) => socket.once('close', resolve));
    socket.on('error', () => {});
    socket.on('message', (data) => {
      const event = JSON.parse(String(data));
      playgroundEventSchema.parse(event);
      this.events.push(event);
    });
  }

  static async open(url: string, options: ClientOptions): Promise<Client> {
    const client = new Client(new WebSocket(url.replace('http', 'ws'), options));
    await once(client.socket, 'open');
    return client;
  }

  send(command: object | string): void {
    this.socket.send(typeof command === 'string' ? command : JSON.stringify(command));
  }

  /** The first event of that type that no earlier call has given. */
  async next(type: string, fits: (event: Json) => boolean = () => true): Promise<Json> {
    const find = () => this.events.find((each) => each.type === type && !this.#taken.has(each) && fits(each));
    const event = await vi.waitUntil(find, WAITING).catch(() => {
      throw new Error(`No such "${type}" came. The last events: ${JSON.stringify(this.events.slice(-5))}`);
    });
    this.#taken.add(event);
    return event;
  }

  ask(command: object | string, answer: string): Promise<Json> {
    this.send(command);
    return this.next(answer);
  }

  async hears(content: string): Promise<Json> {
    return (await this.next('message', ({ message }) => message.content === content)).message;
  }

  /** Resolves once it has heard itself, which is the acknowledgement. */
  say(content: string): Promise<Json> {
    this.send({ type: 'say', content });
    return this.hears(content);
  }

  /** A spectator's commands get no answer, so this waits for the error to a later one. */
  async order(command: object): Promise<void> {
    this.send(command);
    await this.ask({ type: 'watch', roomId: 'nowhere' }, 'error');
  }

  get heard(): string[] {
    return this.events.filter(({ type }) => type === 'message').map(({ message }) => message.content);
  }

  seen(type: 'arrive' | 'leave', name: string): Json[] {
    return this.events.filter((event) => event.type === type && event.agent.name === name);
  }
}
