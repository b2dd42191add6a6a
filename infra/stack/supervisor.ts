import { isDeepStrictEqual } from 'node:util';
import { messageOf } from './errors.ts';
import { logsFolder } from './home.ts';
import type { LogLine } from './logs/log-line.ts';
import type { Terminal } from './logs/terminal.ts';
import { type Program, STOP_STAGES } from './process/program.ts';
import { Supervised, type SupervisedOptions } from './process/supervised.ts';
import { EMPTY_STATE, type State, writeState } from './state.ts';

const RECORD_STOP_EVERY_MS = 200;

type Addresses = Omit<State, 'parts' | 'losses'>;

/** A running service or server, as its supervisor sees it. */
export type Part = Pick<Supervised, keyof Supervised>;

/** Runs the services and servers of one stack, and records them in the state file. */
export class Supervisor {
  readonly #home: string;
  readonly #terminal: Terminal;
  readonly #parts = new Set<Part>();
  readonly #losses = new Map<string, State['losses'][number]>();
  #addresses: Addresses = EMPTY_STATE;
  #stopped: Promise<void> | null = null;
  #isHurried = false;

  constructor(home: string, terminal: Terminal) {
    this.#home = home;
    this.#terminal = terminal;
  }

  get stopping(): boolean {
    return this.#stopped !== null;
  }

  /** The model calls that must finish before the stack can stop. */
  get waitingFor(): string[] {
    return [...this.#parts].flatMap((part) => part.waitingFor);
  }

  publish(addresses: Partial<Addresses>): void {
    this.#addresses = { ...this.#addresses, ...addresses };
    this.#record();
  }

  /** Resolves once the program is ready. A program that fails to start is stopped, and the call rejects. */
  async run(program: Program): Promise<void> {
    if (this.stopping) throw new Error('The stack is stopping.');
    const part = this.createPart(program, {
      logs: logsFolder(this.#home),
      terminal: { ...this.#terminal, log: (label, line) => this.#log(label, line) },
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

  /** Aborts the model calls in progress: at once if the stack is stopping, or else when the stop begins. */
  hurry(): void {
    this.#isHurried = true;
    for (const part of this.#parts) part.hurry();
  }

  /** A subclass overrides this to run programs in another way. */
  protected createPart(program: Program, options: SupervisedOptions): Part {
    return new Supervised(program, options);
  }

  async #stopInStages(): Promise<void> {
    let recorded: string[] = [];
    const recording = setInterval(() => {
      if (isDeepStrictEqual(recorded, this.waitingFor)) return;
      recorded = this.waitingFor;
      this.#record();
    }, RECORD_STOP_EVERY_MS);
    for (const stage of STOP_STAGES) {
      const due = [...this.#parts].filter(({ program }) => program.stop.stage === stage);
      const stops = due.map((part) => part.stop());
      if (this.#isHurried) this.hurry();
      await Promise.all(stops);
    }
    clearInterval(recording);
  }

  #log(label: string, line: LogLine): void {
    this.#terminal.log(label, line);
    if (!line.lostStore) return;
    this.#losses.set(`${label} ${line.lostStore}`, { store: line.lostStore, message: line.text });
    this.#record();
  }

  #record(): void {
    const parts = [...this.#parts].map(({ program, identity, waitingFor }) => {
      return { name: program.name, label: program.label, identity, stop: program.stop, waitingFor };
    });
    try {
      writeState(this.#home, { ...this.#addresses, losses: [...this.#losses.values()], parts });
    } catch (error) {
      this.#terminal.warn(`agora status will be out of date: ${messageOf(error)}`);
    }
  }
}
