import { messageOf } from './errors.ts';
import { logsFolder } from './home.ts';
import type { Terminal } from './logs/terminal.ts';
import { type Program, STOP_STAGES } from './process/program.ts';
import { Supervised } from './process/supervised.ts';
import { EMPTY_STATE, type State, writeState } from './state.ts';

type Addresses = Omit<State, 'parts'>;

/** The running parts of one stack, mirrored in the state file. */
export class Supervisor {
  readonly #home: string;
  readonly #terminal: Terminal;
  readonly #parts = new Set<Supervised>();
  #addresses: Addresses = EMPTY_STATE;
  #stopped: Promise<void> | null = null;

  constructor(home: string, terminal: Terminal) {
    this.#home = home;
    this.#terminal = terminal;
  }

  get stopping(): boolean {
    return this.#stopped !== null;
  }

  publish(addresses: Partial<Addresses>): void {
    this.#addresses = { ...this.#addresses, ...addresses };
    this.#record();
  }

  /** Resolves once the program is ready. One that never gets there is stopped and forgotten. */
  async run(program: Program): Promise<void> {
    if (this.stopping) throw new Error('The stack is stopping.');
    const part = new Supervised(program, {
      logs: logsFolder(this.#home),
      terminal: this.#terminal,
      onLaunch: () => this.#record(),
    });
    this.#parts.add(part);
    try {
      await part.start();
    } catch (error) {
      await part.stop();
      this.#parts.delete(part);
      this.#record();
      throw error;
    }
  }

  stop(): Promise<void> {
    this.#stopped ??= this.#stopInStages();
    return this.#stopped;
  }

  hurry(): void {
    for (const part of this.#parts) part.hurry();
  }

  async #stopInStages(): Promise<void> {
    for (const stage of STOP_STAGES) {
      const due = [...this.#parts].filter(({ program }) => program.stop.stage === stage);
      await Promise.all(due.map((part) => part.stop()));
    }
  }

  #record(): void {
    const parts = [...this.#parts].map(({ program: { name, label, stop }, identity }) => ({
      name,
      label,
      identity,
      stop,
    }));
    try {
      writeState(this.#home, { ...this.#addresses, parts });
    } catch (error) {
      this.#terminal.warn(`agora status will be out of date: ${messageOf(error)}`);
    }
  }
}
