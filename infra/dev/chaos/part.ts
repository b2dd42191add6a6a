import { pause } from '#kit';
import { untilReady } from '../../cli/demo/private-stack.ts';
import { LogFile } from '../../stack/logs/log-file.ts';
import { type Child, type Exit, launch } from '../../stack/process/child.ts';
import { familyOf } from '../../stack/process/family.ts';
import { type Identity, identify, isRunning } from '../../stack/process/identity.js';
import type { Program } from '../../stack/process/program.ts';
import type { ProcessFault } from './schedule.ts';

/** Postgres will not start while the backends of a killed one live. */
const RELAUNCH_AFTER_MS = 300;

export interface Onlooker {
  onLaunch(): void;
  onLine(line: string): void;
  /** It ended although nobody ended it. It is started again. */
  onCrash(exit: Exit): void;
}

/** One service's replica or one server, to which things are done. Unlike a supervised one, it stays down when told to. */
export class Part {
  readonly program: Program;
  /** Every process that it was seen to be or to have started. */
  readonly offspring = new Map<number, Identity>();
  readonly #onlooker: Onlooker;
  readonly #log: LogFile;
  #child: Child | null = null;
  #turn: Promise<unknown> = Promise.resolve();
  #isStopped = false;

  constructor(program: Program, logPath: string, onlooker: Onlooker) {
    this.program = program;
    this.#onlooker = onlooker;
    this.#log = new LogFile(logPath);
  }

  get identity(): Identity | null {
    return this.#child?.identity ?? null;
  }

  async start(): Promise<void> {
    const child = this.#launch();
    if (child) await untilReady(this.program.label, child);
  }

  /** Runs `work` once the faults before it are over, since a part suffers one at a time. */
  inTurn(work: () => Promise<void>): Promise<void> {
    const mine = this.#turn.then(work);
    this.#turn = mine.catch(() => {});
    return mine;
  }

  /** Resolves once the fault has taken hold. The returned function ends it. */
  async harm(kind: ProcessFault['kind']): Promise<() => void> {
    if (kind === 'freeze') return this.#freeze();
    await this.#end(kind === 'kill' ? 'kill' : 'stop');
    return () => void this.#launch();
  }

  /** For good. Null if it was not running. */
  async stop(): Promise<Exit | null> {
    this.#isStopped = true;
    await this.#turn;
    const exit = await this.#end('stop');
    this.#log.close();
    return exit;
  }

  #freeze(): () => void {
    const { identity } = this;
    if (!identity) return () => {};
    send(identity, 'SIGSTOP');
    // Postgres is a process for each connection. A service's children are its agents, which go on.
    const frozen = this.program.stop.stage === 'server' ? this.#family(identity) : [identity];
    for (const member of frozen) send(member, 'SIGSTOP');
    return () => {
      for (const member of frozen) send(member, 'SIGCONT');
    };
  }

  async #end(how: 'kill' | 'stop'): Promise<Exit | null> {
    const child = this.#child;
    this.#child = null;
    if (!child) return null;
    if (child.identity) this.#family(child.identity);
    await child[how]();
    return child.exited;
  }

  #family({ pid }: Identity): Identity[] {
    const family = familyOf(pid).flatMap((member) => identify(member.pid) ?? []);
    for (const member of family) this.offspring.set(member.pid, member);
    return family;
  }

  #launch(): Child | null {
    if (this.#isStopped) return null;
    const child = launch(this.program, (line) => {
      this.#log.append(line);
      this.#onlooker.onLine(line);
    });
    this.#child = child;
    this.#onlooker.onLaunch();
    void child.exited.then(async (exit) => {
      if (this.#child !== child) return;
      this.#onlooker.onCrash(exit);
      await pause(RELAUNCH_AFTER_MS);
      if (this.#child === child) this.#launch();
    });
    return child;
  }
}

function send(target: Identity, signal: NodeJS.Signals): void {
  try {
    if (isRunning(target)) process.kill(target.pid, signal);
  } catch {
    // It ended between the look and the signal.
  }
}
