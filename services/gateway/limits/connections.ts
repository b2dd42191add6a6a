import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

/**
 * Tracks the open connections and the requests on them. When there are too many connections, the one that has been idle
 * longest is closed, so that idle or slow clients cannot lock others out.
 */
export class Connections {
  readonly #max: number;
  readonly #evict: (socket: Socket) => void;
  /** For each connection, the functions that release its requests in progress. */
  readonly #all = new Map<Socket, Set<() => void>>();
  /** The connections with no request in progress, longest idle first. */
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

  /** Counts a request until its response closes or, for a WebSocket, until its socket closes. */
  hold(socket: Socket, response: ServerResponse, client: string): void {
    // If the host has several addresses, Fastify opens extra servers, whose connections are first seen here.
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
    // Allow one more listener, because a proxied response may already have as many as Node allows without a warning.
    response.setMaxListeners(response.getMaxListeners() + 1).once('close', release);
  }

  /** Moves an idle connection to the back of the eviction order. Used for health checks, which are not counted. */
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
