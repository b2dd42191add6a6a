/** Measures CPU time by process, from Linux's /proc. CPU time depends less on the machine's load than a rate does. */
import { existsSync, readFileSync } from 'node:fs';
import { familyOf } from '../../../stack/process/family.ts';
import { rounded } from './figures.ts';

const MS_PER_TICK = 10;

interface Watched {
  name: string;
  pid: number;
  /** Counts the process without its descendants, which are measured under their own names. */
  isAlone?: boolean;
}

export class CpuProfile {
  readonly #processes: readonly Watched[];
  readonly #spentMs = new Map<string, number>();

  /** Processes of one name are added up, each with its descendants. */
  constructor(processes: readonly Watched[]) {
    this.#processes = existsSync('/proc/self/stat') ? processes : [];
  }

  async during<Value>(work: () => Promise<Value>): Promise<Value> {
    this.#add(-1);
    return work().finally(() => this.#add(1));
  }

  msPer(count: number): Record<string, number> {
    const all = [...this.#spentMs.values()].reduce((sum, ms) => sum + ms, 0);
    const rows = this.#spentMs.size > 0 ? [...this.#spentMs, ['all', all] as const] : [];
    return Object.fromEntries(rows.map(([name, ms]) => [name, rounded(ms / count)]));
  }

  #add(sign: 1 | -1): void {
    for (const { name, pid, isAlone } of this.#processes) {
      const pids = isAlone ? [pid] : familyOf(pid).map((member) => member.pid);
      const ms = pids.reduce((sum, each) => sum + cpuMsOf(each), 0);
      this.#spentMs.set(name, (this.#spentMs.get(name) ?? 0) + sign * ms);
    }
  }
}

/** The CPU time (user plus system) of the process and of its children that have ended, or 0 if it is gone. */
function cpuMsOf(pid: number): number {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const behindName = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return behindName.slice(11, 15).reduce((ms, ticks) => ms + Number(ticks) * MS_PER_TICK, 0);
  } catch {
    return 0;
  }
}
