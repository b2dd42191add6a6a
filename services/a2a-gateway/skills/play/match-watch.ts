/** Reads a match's latest event from the log. Live events are used only as a signal to read again. */
import { accept, MATCH_LOG, type MatchEvent, type Result, unknownMatch } from '#contracts';
import { type Bus, childController, EventLog, pause, RETRY_FOREVER, refusalWhenBusDown, retry } from '#kit';

const READ_WHEN_QUIET_FOR_MS = 5000;

export class MatchWatch {
  readonly #log: EventLog<MatchEvent>;
  readonly #id: string;
  readonly #signal: AbortSignal;
  #current = childController();

  constructor(bus: Bus, id: string, signal: AbortSignal) {
    this.#log = new EventLog(bus, MATCH_LOG);
    this.#id = id;
    this.#signal = signal;
    const expire = (): void => this.#current.abort();
    void this.#log.listen(id, signal, { onEvent: expire, onListening: async () => expire() });
  }

  /** Aborts when the result of the last `read` may be out of date. */
  get stale(): AbortSignal {
    return this.#current.signal;
  }

  read(): Promise<Result<MatchEvent>> {
    this.#current.abort();
    const current = childController(this.#signal);
    this.#current = current;
    void pause(READ_WHEN_QUIET_FOR_MS, current.signal).then(() => current.abort());
    return retry(RETRY_FOREVER, this.#signal, async () => {
      try {
        const last = await this.#log.last(this.#id);
        return last ? accept(last.event) : unknownMatch(this.#id);
      } catch (error) {
        return refusalWhenBusDown(error) ?? Promise.reject(error);
      }
    });
  }
}
