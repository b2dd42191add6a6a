/** SSE viewers on raw sockets. They do minimal work, so that the server is the bottleneck. */
import { EventEmitter, once } from 'node:events';
import { connect, type Socket } from 'node:net';

const JOINING_AT_ONCE = 250;
const MAX_WAIT_MS = 60_000;
const FIRST_WORDS = 'retry: 1000\n\n';
/** The text that ends each server-sent event, since its data is always a JSON object. */
const EVENT_END = '}\n\n';
const INBOX = Buffer.alloc(64 * 1024);

export function eventsIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf(EVENT_END); at >= 0; at = text.indexOf(EVENT_END, at + 1)) count++;
  return count;
}

export class Crowd {
  readonly #viewers: { socket: Socket; events: number }[] = [];
  readonly #news = new EventEmitter();
  #deliveries = 0;
  #awaited = Number.POSITIVE_INFINITY;
  #trouble: Error | null = null;
  /** When the first viewer got an event, since `hear` was last called. */
  firstHeardAt: number | null = null;

  /** Connects `count` viewers. With `stall`, they read nothing more once their stream has begun. */
  async join(url: string, count: number, { stall = false } = {}): Promise<void> {
    for (let left = count; left > 0; left -= JOINING_AT_ONCE) {
      const batch = Array.from({ length: Math.min(left, JOINING_AT_ONCE) }, () =>
        this.#add(new URL(url), stall),
      );
      await Promise.all(batch);
    }
  }

  /** Resolves when each viewer has had this many events, and throws if one has had more or fewer. */
  async hear(eventsEach: number): Promise<void> {
    this.#awaited = eventsEach * this.#viewers.length;
    this.firstHeardAt = null;
    if (this.#deliveries < this.#awaited && !this.#trouble)
      await once(this.#news, 'heard', { signal: AbortSignal.timeout(MAX_WAIT_MS) }).catch(() => {});
    const wrong = this.#viewers.filter(({ events }) => events !== eventsEach).length;
    if (wrong > 0)
      throw new Error(`${wrong} viewers did not get exactly ${eventsEach} events.`, { cause: this.#trouble });
  }

  /** Closes the sockets with a TCP reset, which leaves no port in TIME_WAIT. */
  leave(): void {
    for (const { socket } of this.#viewers) socket.connecting ? socket.destroy() : socket.resetAndDestroy();
  }

  #add({ hostname, port, host, pathname, search }: URL, stall: boolean): Promise<void> {
    return new Promise((joined, refused) => {
      let greeting: string | null = '';
      let tail = '';
      const callback = (length: number): boolean => {
        const text = tail + INBOX.toString('latin1', 0, length);
        tail = text.slice(1 - EVENT_END.length);
        const events = eventsIn(text);
        viewer.events += events;
        this.#deliveries += events;
        this.firstHeardAt ??= performance.now();
        if (this.#deliveries >= this.#awaited) this.#news.emit('heard');
        if (greeting === null) return true;
        greeting += INBOX.toString('latin1', 0, length);
        if (/^HTTP\S+ [^2]/.test(greeting)) refused(new Error(`A viewer was refused: ${greeting}`));
        if (!greeting.includes(FIRST_WORDS)) return true;
        greeting = null;
        joined();
        return !stall;
      };
      const socket = connect({ host: hostname, port: Number(port), onread: { buffer: INBOX, callback } });
      const viewer = { socket, events: 0 };
      this.#viewers.push(viewer);
      socket.on('error', (error) => {
        this.#trouble = error;
        this.#news.emit('heard');
        refused(error);
      });
      socket.once('close', () => refused(new Error('A viewer was cut off before its stream began.')));
      socket.write(`GET ${pathname}${search} HTTP/1.1\r\nhost: ${host}\r\n\r\n`);
    });
  }
}
