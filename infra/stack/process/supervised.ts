import { join } from 'node:path';
import { exponentialBackoffMs } from '#contracts';
import { pause } from '../../kit/async/async.ts';
import { EXIT_BAD_CONFIG } from '../../kit/config.ts';
import { LogFile } from '../logs/log-file.ts';
import type { LogLine } from '../logs/log-line.ts';
import type { Terminal } from '../logs/terminal.ts';
import { type Child, describeExit, launch } from './child.ts';
import type { Identity } from './identity.js';
import type { Program } from './program.ts';

const MAX_START_ATTEMPTS = 4;
const FIRST_RESTART_DELAY_MS = 100;
const MAX_RESTART_DELAY_MS = 10_000;
/** If a process ran at least this long before it died, the restart backoff is reset. */
const STEADY_RUN_MS = 5_000;

export function restartDelayMs(failuresInARow: number): number {
  return exponentialBackoffMs(failuresInARow, FIRST_RESTART_DELAY_MS, MAX_RESTART_DELAY_MS);
}

export interface SupervisedOptions {
  logs: string;
  terminal: Terminal;
  /** Called whenever the program has a new process. */
  onLaunch(): void;
}

/** Keeps one program running until told to stop. */
export class Supervised {
  readonly program: Program;
  /** The program's latest process. If a subclass replaces or clears it, the old process is not restarted. */
  protected child: Child | null = null;
  readonly #options: SupervisedOptions;
  readonly #logFile: LogFile;
  readonly #stopping = new AbortController();
  #wasReady = false;
  #stopped: Promise<void> | undefined;

  constructor(program: Program, options: SupervisedOptions) {
    this.program = program;
    this.#options = options;
    this.#logFile = new LogFile(join(options.logs, `${program.label}.log`));
  }

  get identity(): Identity | null {
    return this.child?.identity ?? null;
  }

  get waitingFor(): string[] {
    return this.child?.waitingFor() ?? [];
  }

  /** Resolves once the program is ready, and restarts it whenever it dies after that. Rejects if it fails to start. */
  async start(): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      this.#stopping.signal.throwIfAborted();
      const child = this.launch();
      if (await child.becomesReady((message) => this.#warn(message))) {
        this.#wasReady = true;
        void this.keepRunning(child);
        return;
      }
      const exit = await child.exited;
      if (exit.code === EXIT_BAD_CONFIG && exit.lastErrors) throw new Error(exit.lastErrors);
      if (attempt === MAX_START_ATTEMPTS) throw new Error(describeExit(this.program.label, exit));
      await pause(restartDelayMs(attempt), this.#stopping.signal);
    }
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    // Send the signal only once, because a second one makes a service exit during a model call.
    this.#stopped ??= this.child?.stop();
    await this.#stopped;
    this.#logFile.close();
  }

  /** Tells a stopping program to abort its model calls. A program that is not yet stopping would stop too early. */
  hurry(): void {
    if (this.#stopping.signal.aborted) this.child?.hurry();
  }

  protected async keepRunning(first: Child): Promise<void> {
    const isWanted = (child: Child): boolean => child === this.child && !this.#stopping.signal.aborted;
    let failures = 0;
    for (let child = first; ; child = this.launch()) {
      const launchedAt = performance.now();
      const { summary } = await child.exited;
      if (!isWanted(child)) return;

      failures = performance.now() - launchedAt < STEADY_RUN_MS ? failures + 1 : 1;
      const delayMs = restartDelayMs(failures);
      this.#warn(`${summary}; restarting in ${delayMs / 1000} s`);
      await pause(delayMs, this.#stopping.signal);
      if (!isWanted(child)) return;
    }
  }

  protected launch(): Child {
    this.child = launch(this.program, (raw, line) => this.onLine(raw, line));
    this.#options.onLaunch();
    return this.child;
  }

  protected onLine(raw: string, line: LogLine): void {
    this.#logFile.append(raw);
    // Errors during a failed start are reported once, by `start`, rather than once per attempt.
    if (this.#wasReady || line.level !== 'error') this.#options.terminal.log(this.program.label, line);
  }

  #warn(text: string): void {
    this.#options.terminal.log(this.program.label, { level: 'warn', text });
  }
}
