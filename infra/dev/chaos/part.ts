import type { LogLine } from '../../stack/logs/log-line.ts';
import { type Child, describeExit, type Exit } from '../../stack/process/child.ts';
import { familyOf } from '../../stack/process/family.ts';
import { type Identity, identify, isRunning } from '../../stack/process/identity.js';
import type { Program } from '../../stack/process/program.ts';
import { Supervised, type SupervisedOptions } from '../../stack/process/supervised.ts';
import type { Journal } from './journal.ts';
import type { ProcessFault } from './schedule.ts';

/** Matches the log line of a 500. A failed request between services is retried, so only the log shows it. */
const FAILED_ANSWER = /"msg":"(Could not answer .*|A request failed|A command failed)"/;

/** A service's replica or a server, as a target of faults. Nothing restarts it while a fault keeps it down. */
export class ChaosPart extends Supervised {
  /** Every process that has belonged to this part, its descendants included. */
  readonly processes = new Map<number, Identity>();
  readonly #journal: Journal;
  readonly #isServer: boolean;
  #queue: Promise<unknown> = Promise.resolve();
  #isStopped = false;

  constructor(program: Program, options: SupervisedOptions, journal: Journal) {
    super(program, options);
    this.#journal = journal;
    this.#isServer = program.stop.stage === 'server';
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
    return () => void (this.#isStopped || this.keepRunning(this.launch()));
  }

  override async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#queue;
    const exit = await this.#end('stop');
    await super.stop();
    if (!this.#isServer && exit?.summary.includes('SIGKILL'))
      this.#journal.leftovers.push(`${this.program.label}, which SIGTERM did not end`);
  }

  protected override launch(): Child {
    const child = super.launch();
    void child.exited.then((exit) => {
      const hasCrashed = this.child === child && !this.#isServer;
      if (hasCrashed) this.#journal.surprises.push(describeExit(this.program.label, exit));
    });
    return child;
  }

  protected override onLine(raw: string, line: LogLine): void {
    super.onLine(raw, line);
    const [, failure] = FAILED_ANSWER.exec(raw) ?? [];
    if (failure)
      this.#journal.remarks.push(`${this.program.label} logged: ${failure.replaceAll('\\"', '"')}`);
  }

  #freeze(): () => void {
    const { identity } = this;
    if (!identity) return () => {};
    send(identity, 'SIGSTOP');
    // Freeze a server's children too, as Postgres has one per connection. A service's children are agents, and keep
    // running.
    const frozen = this.#isServer ? this.#family(identity) : [identity];
    for (const member of frozen) send(member, 'SIGSTOP');
    return () => {
      for (const member of frozen) send(member, 'SIGCONT');
    };
  }

  async #end(how: 'kill' | 'stop'): Promise<Exit | null> {
    const child = this.child;
    this.child = null;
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
}

function send(target: Identity, signal: NodeJS.Signals): void {
  try {
    if (isRunning(target)) process.kill(target.pid, signal);
  } catch {
    // The process exited between the check and the signal.
  }
}
