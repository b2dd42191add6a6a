import { LOOPBACK, pickPort } from '../../../stack/ports.ts';

const SPARE_PORTS = 64;

/** The address at which others reach a container. NATS gets a separate one, so tests can tell it from its loopback. */
export function hostOf(container: string): string {
  return container === 'nats' ? '127.0.0.2' : LOOPBACK;
}

/** Maps each container's ports to free ones, because the simulated containers all share this machine's loopback. */
export class Network {
  readonly #containers: string[];
  readonly #spare: number[];
  readonly #ports = new Map<string, number>();

  private constructor(containers: string[], spare: number[]) {
    this.#containers = containers;
    this.#spare = spare;
  }

  static async of(containers: string[]): Promise<Network> {
    return new Network(containers, await Promise.all(Array.from({ length: SPARE_PORTS }, () => pickPort())));
  }

  portOf(container: string, port: number | string): number {
    const actual = this.#ports.get(`${container}:${port}`) ?? this.#spare.pop();
    if (actual === undefined) throw new Error(`The rehearsal needs more than ${SPARE_PORTS} ports.`);
    this.#ports.set(`${container}:${port}`, actual);
    return actual;
  }

  /** Rewrites the addresses in one of a container's arguments or variables. A bare number here is a port. */
  translate(container: string, text: string): string {
    if (text === '0.0.0.0') return hostOf(container);
    if (text === '--bind_ip_all') return `--bind_ip=${LOOPBACK}`;
    if (/^\d{4,5}$/.test(text)) return String(this.portOf(container, text));
    return text.replace(/(?<=^|\/\/|@)([\w.-]+):(\d+)(?![^/]*@)/g, (address, host: string, port: string) => {
      const owner = host === LOOPBACK ? container : host;
      if (!this.#containers.includes(owner)) throw new Error(`${address} is in no container.`);
      return `${host === LOOPBACK ? host : hostOf(owner)}:${this.portOf(owner, port)}`;
    });
  }
}
