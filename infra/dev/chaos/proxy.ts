import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { pause } from '#kit';
import { LOOPBACK } from '../../stack/ports.ts';
import type { NetworkFault } from './schedule.ts';

type Trouble = Pick<NetworkFault, 'kind' | 'latencyMs'>;

/** Half open, so that a side's last bytes are still passed on after it has hung up. */
const SOCKET_OPTIONS = { allowHalfOpen: true, noDelay: true };

/** The wire between one replica and one server on loopback. It never reorders bytes, and loses them only in a cut. */
export class TcpProxy {
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();
  readonly #troubles = new Set<Trouble>();
  readonly #waiting: (() => void)[] = [];

  constructor(serverPort: number) {
    this.#server = createServer(SOCKET_OPTIONS, (client) => {
      this.#track(client);
      if (this.#has('cut')) return void client.resetAndDestroy();
      const server = this.#track(connect({ ...SOCKET_OPTIONS, host: LOOPBACK, port: serverPort }));
      void this.#relay(client, server);
      void this.#relay(server, client);
    });
  }

  async listen(port: number): Promise<void> {
    await once(this.#server.listen(port, LOOPBACK), 'listening');
  }

  /**
   * A cut resets every connection, new ones too. A stall holds all bytes back, and delivers them late, also to a
   * server whose client has given up. Troubles may overlap; the returned function ends this one.
   */
  impair({ kind, latencyMs }: Trouble): () => void {
    const trouble = { kind, latencyMs };
    this.#troubles.add(trouble);
    if (kind === 'cut') for (const socket of this.#sockets) socket.destroy();
    return () => {
      this.#troubles.delete(trouble);
      for (const wake of this.#waiting.splice(0)) wake();
    };
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #has(kind: Trouble['kind']): boolean {
    return [...this.#troubles].some((trouble) => trouble.kind === kind);
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket);
    return socket.on('error', () => {}).once('close', () => this.#sockets.delete(socket));
  }

  async #relay(from: Socket, to: Socket): Promise<void> {
    try {
      for await (const bytes of from) {
        if (this.#troubles.size > 0) await this.#passage();
        // A side that has gone takes nothing more. What it had sent is still the other relay's to deliver.
        if (!to.destroyed) await new Promise((written) => to.write(bytes, written));
      }
    } catch {
      // A connection that broke is passed on as one that closed.
    }
    await this.#passage();
    to.destroySoon();
  }

  async #passage(): Promise<void> {
    const delays = [...this.#troubles].filter(({ kind }) => kind === 'delay');
    if (delays.length > 0) await pause(Math.max(...delays.map(({ latencyMs }) => latencyMs)));
    while (this.#has('stall')) await new Promise<void>((wake) => this.#waiting.push(wake));
  }
}
