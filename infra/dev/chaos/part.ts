import { pause } from '#kit';
import { untilReady } from '../../cli/demo/private-stack.ts';
import { LogFile } from '../../stack/logs/log-file.ts';
import { type Child, type Exit, launch } from '../../stack/process/child.ts';
import { familyOf } from '../../stack/process/family.ts';
import { type Identity, identify, isRunning } from '../../stack/process/identity.js';
import type { Program } from '../../stack/process/program.ts';
import type { ProcessFault } from './schedule.ts';

/** Postgres refuses to start while backend processes of a killed server are still running. */
const RELAUNCH_AFTER_MS = 300;

export interface PartListener {
  onLaunch(): void;
  onLine(line: string): void;
  /** Called when the process exits without being told to. It is then restarted. */
  onCrash(exit: Exit): void;
}

/** A service's replica or a server, as a target of faults. Nothing restarts it while a fault keeps it down. */
export class Part {
  readonly program: Program;
  /** Every process that has belonged to this part, its descendants included. */
  readonly processes = new Map<number, Identity>();
  readonly #listener: PartListener;
  readonly #log: LogFile;
  #child: Child | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #isStopped = false;

  constructor(program: Program, logPath: string, listener: PartListener) {
    this.program = program;
    this.#listener = listener;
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
  serially(work: () => Promise<void>): Promise<void> {
    const mine = this.#queue.then(work);
    this.#queue = mine.catch(() => {});
    return mine;
  }

  /** Resolves once the fault has taken hold. The returned function ends it. */
  async harm(kind: ProcessFault['kind']): Promise<() => void> {
    if (kind === 'freeze') return this.#freeze();
    await this.#end(kind === 'kill' ? 'kill' : 'stop');
    return () => void this.#launch();
  }

  /** Stops the part permanently. Returns null if it was not running. */
  async stop(): Promise<Exit | null> {
    this.#isStopped = true;
    await this.#queue;
    const exit = await this.#end('stop');
    this.#log.close();
    return exit;
  }

  #freeze(): () => void {
    const { identity } = this;
    if (!identity) return () => {};
    send(identity, 'SIGSTOP');
    // Freeze a server's children too, as Postgres has one per connection. A service's children are agents, and keep
    // running.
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
    for (const member of family) this.processes.set(member.pid, member);
    return family;
  }

  #launch(): Child | null {
    if (this.#isStopped) return null;
    const child = launch(this.program, (line) => {
      this.#log.append(line);
      this.#listener.onLine(line);
    });
    this.#child = child;
    this.#listener.onLaunch();
    void child.exited.then(async (exit) => {
      if (this.#child !== child) return;
      this.#listener.onCrash(exit);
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
    // The process exited between the check and the signal.
  }
}
