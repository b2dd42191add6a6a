import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

/**
 * The open connections, and the requests, streams and WebSockets on them. When there are too many, the one
 * that has gone longest without a request makes way, so idle and slow senders cannot keep anyone out.
 */
export class Connections {
  readonly #max: number;
  readonly #evict: (socket: Socket) => void;
  /** For each connection, what is to be done when its requests end. */
  readonly #all = new Map<Socket, Set<() => void>>();
  /** Longest idle first. */
  readonly #idle = new Set<Socket>();
  readonly #ofClient = new Map<string, number>();
  /** The number of requests, streams and WebSockets in progress. */
  open = 0;

  constructor(max: number, evict: (socket: Socket) => void) {
    this.#max = max;
    this.#evict = evict;
  }

  openOf(client: string): number {
    return this.#ofClient.get(client) ?? 0;
  }

  add(socket: Socket): void {
    if (this.#all.has(socket) || socket.destroyed) return;
    this.#all.set(socket, new Set());
    this.#idle.add(socket);
    socket.once('close', () => this.#remove(socket));
    const [idlest] = this.#idle;
    if (!idlest || this.#all.size <= this.#max) return;
    this.#remove(idlest);
    this.#evict(idlest);
  }

  /** Counts a request until it is answered. The response of an upgrade never closes, but its socket does. */
  hold(socket: Socket, response: ServerResponse, client: string): void {
    // For a name with several addresses, Fastify has further listeners, whose connections first show here.
    this.add(socket);
    const held = this.#all.get(socket);
    if (!held) return;
    const release = (): void => {
      if (!held.delete(release)) return;
      this.#count(client, -1);
      if (held.size === 0 && this.#all.has(socket)) this.#idle.add(socket);
    };
    held.add(release);
    this.#count(client, 1);
    this.#idle.delete(socket);
    // A relayed answer has as many listeners as Node allows without a warning.
    response.setMaxListeners(response.getMaxListeners() + 1).once('close', release);
  }

  /** For a request that is not counted: its connection is the last to make way. */
  touch(socket: Socket): void {
    if (this.#idle.delete(socket)) this.#idle.add(socket);
  }

  #remove(socket: Socket): void {
    const held = this.#all.get(socket) ?? [];
    this.#all.delete(socket);
    this.#idle.delete(socket);
    for (const release of held) release();
  }

  #count(client: string, change: 1 | -1): void {
    const open = this.openOf(client) + change;
    this.open += change;
    if (open > 0) this.#ofClient.set(client, open);
    else this.#ofClient.delete(client);
  }
}
