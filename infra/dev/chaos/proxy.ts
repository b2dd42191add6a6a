import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { pause } from '#kit';
import { LOOPBACK } from '../../stack/ports.ts';
import type { NetworkFault } from './schedule.ts';

type Impairment = Pick<NetworkFault, 'kind' | 'latencyMs'>;

/** Half open, so that a side's last bytes are still passed on after it has hung up. */
const SOCKET_OPTIONS = { allowHalfOpen: true, noDelay: true };

/** A TCP proxy between one replica and one server. It never reorders bytes, and loses them only in a cut. */
export class TcpProxy {
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();
  readonly #impairments = new Set<Impairment>();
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
   * Starts a network fault, and returns the function that ends it. A cut resets all connections, new ones too. A
   * stall holds all bytes and delivers them late, even if the sender has given up. Faults may overlap.
   */
  impair({ kind, latencyMs }: Impairment): () => void {
    const impairment = { kind, latencyMs };
    this.#impairments.add(impairment);
    if (kind === 'cut') for (const socket of this.#sockets) socket.destroy();
    return () => {
      this.#impairments.delete(impairment);
      for (const wake of this.#waiting.splice(0)) wake();
    };
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #has(kind: Impairment['kind']): boolean {
    return [...this.#impairments].some((impairment) => impairment.kind === kind);
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket);
    return socket.on('error', () => {}).once('close', () => this.#sockets.delete(socket));
  }

  async #relay(from: Socket, to: Socket): Promise<void> {
    try {
      for await (const bytes of from) {
        if (this.#impairments.size > 0) await this.#waitForImpairments();
        // Drop bytes for a closed side. The relay in the other direction still delivers what that side had sent.
        if (!to.destroyed) await new Promise((written) => to.write(bytes, written));
      }
    } catch {
      // A connection that broke is passed on as one that closed.
    }
    await this.#waitForImpairments();
    to.destroySoon();
  }

  async #waitForImpairments(): Promise<void> {
    const delays = [...this.#impairments].filter(({ kind }) => kind === 'delay');
    if (delays.length > 0) await pause(Math.max(...delays.map(({ latencyMs }) => latencyMs)));
    while (this.#has('stall')) await new Promise<void>((wake) => this.#waiting.push(wake));
  }
}
