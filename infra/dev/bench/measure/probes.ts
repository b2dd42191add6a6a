/** The memory and CPU time of a stack's Node processes, as each reports them over a socket in a private folder. */
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { PrivateStack, Purpose } from '../../../cli/demo/private-stack.ts';
import { withStack } from './with-stack.ts';

export interface Reading {
  rssMb: number;
  /** The highest resident memory since the process began. */
  peakRssMb: number;
  /** The heap plus buffers. After a garbage collection, this is the memory really in use. */
  heapMb: number;
  cpuMs: number;
}

export class Probes {
  readonly folder = mkdtempSync(join(tmpdir(), 'agora-probes-'));

  /** The environment variables that load the probe into a Node process. */
  get variables(): NodeJS.ProcessEnv {
    const probe = new URL(`probe.js?folder=${encodeURIComponent(this.folder)}`, import.meta.url);
    return { NODE_OPTIONS: `--expose-gc --import=${probe}` };
  }

  /** Takes a reading. Before it, `collect` runs the garbage collector, and `snapshot` writes the heap to that file. */
  async read(pid: number, first: { collect?: 'all'; snapshot?: string } = {}): Promise<Reading> {
    const socketPath = join(this.folder, String(pid));
    const request = get({ socketPath, path: `/?${new URLSearchParams(first)}`, agent: false });
    const [response] = await once(request, 'response');
    return (await json(response)) as Reading;
  }
}

export function withProbedStack<Value>(
  purpose: Purpose,
  use: (stack: PrivateStack, probes: Probes) => Promise<Value>,
): Promise<Value> {
  const probes = new Probes();
  process.once('exit', () => rmSync(probes.folder, { recursive: true, force: true }));
  return withStack(purpose, (stack) => use(stack, probes), probes.variables);
}

export function pidOf(stack: PrivateStack, service: string): number {
  const pid = stack.status().processes.find(({ name }) => name === service)?.pid;
  if (pid === undefined) throw new Error(`The ${service} service is not running.`);
  return pid;
}
