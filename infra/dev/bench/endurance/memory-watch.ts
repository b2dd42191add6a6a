import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { SERVICE_NAMES } from '#contracts';
import type { PrivateRunner, PrivateStack } from '../../../cli/demo/private-stack.ts';
import type { Probes, Reading } from '../measure/probes.ts';
import { floorsOf, keepsGrowing } from './growth.ts';

/** Changes between windows up to this size are noise, from compiled code in the heap and from the allocator in the RSS. */
const NOISE_MB = { heapMb: 0.5, rssMb: 5 };

/** Tracks the memory of every Node process of a stack. `look` throws if one has died. */
export class MemoryWatch {
  readonly #probes: Probes;
  readonly #watched: { name: string; pid: number; readings: Reading[] }[];

  constructor(stack: PrivateStack, runner: PrivateRunner, probes: Probes) {
    const { processes, supervisor_pid } = stack.status();
    this.#probes = probes;
    this.#watched = [
      ...processes.filter(({ name }) => SERVICE_NAMES.some((service) => service === name)),
      { name: 'agent-runner', pid: runner.pid },
      { name: 'agora up', pid: supervisor_pid ?? Number.NaN },
    ].map((part) => ({ ...part, readings: [] }));
  }

  /** Has each process collect its garbage, and notes what is left. */
  async look(): Promise<void> {
    for (const { name, pid, readings } of this.#watched) {
      const reading = await this.#probes.read(pid, { collect: 'all' }).catch((cause: unknown) => {
        throw new Error(`${name} has died.`, { cause });
      });
      readings.push(reading);
    }
  }

  /** Writes heap snapshots for Chrome's developer tools. Call it after the last `look`, since it inflates the RSS. */
  async snapshot(folder: string): Promise<void> {
    mkdirSync(folder, { recursive: true });
    for (const { name, pid } of this.#watched)
      await this.#probes.read(pid, { snapshot: resolve(folder, `${name}.heapsnapshot`) });
  }

  /** Prints the floors of each process's memory. False if any keeps growing. */
  report(): boolean {
    return this.#tabulate((readings) => {
      const heap = floorsOf(readings.map(({ heapMb }) => heapMb));
      const rss = floorsOf(readings.map(({ rssMb }) => rssMb));
      return {
        'floors of the live heap, MB': print(heap, 1),
        'floors of the RSS': print(rss, 0),
        'peak RSS': peakOf(readings),
        'keeps growing': keepsGrowing(heap, NOISE_MB.heapMb) || keepsGrowing(rss, NOISE_MB.rssMb),
      };
    });
  }

  /** Prints each process's live heap. False if one rose by more than `maxRiseMb` from the first `look` to the last. */
  reportChange(maxRiseMb: number): boolean {
    return this.#tabulate((readings) => {
      const heap = readings.map(({ heapMb }) => heapMb);
      return {
        'live heap after each, MB': print(heap, 1),
        'peak RSS': peakOf(readings),
        'keeps growing': (heap.at(-1) ?? 0) > (heap[0] ?? 0) + maxRiseMb,
      };
    });
  }

  /** Prints a row for each process. False if any keeps growing. */
  #tabulate(rowOf: (readings: Reading[]) => { 'keeps growing': boolean }): boolean {
    const rows = this.#watched.map(({ name, readings }) => [name, rowOf(readings)] as const);
    console.table(Object.fromEntries(rows));
    return rows.every(([, row]) => !row['keeps growing']);
  }
}

function print(figuresMb: number[], digits: number): string {
  return figuresMb.map((mb) => mb.toFixed(digits)).join(' ');
}

function peakOf(readings: Reading[]): number {
  return Math.round(Math.max(...readings.map(({ peakRssMb }) => peakRssMb)));
}
