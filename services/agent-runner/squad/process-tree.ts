import { type ChildProcessWithoutNullStreams, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { onAbort } from '#kit';
import type { Environment } from '../process/environment.ts';
import { ensureReaper, markTree, watch } from '../process/reaper.ts';

export interface TreeRequest extends Pick<SpawnOptions, 'uid' | 'gid'> {
  command: readonly string[];
  cwd: string;
  env: Environment;
  /** How many, counting stdin, stdout and stderr. */
  pipes: number;
  signal: AbortSignal;
}

export interface ProcessTree {
  child: ChildProcessWithoutNullStreams;
  pid: number;
  kill(): void;
}

/** Starts a program to talk to. Its whole tree ends with it, with the signal, and with the runner. */
export async function startTree({
  command,
  env,
  pipes,
  signal,
  ...options
}: TreeRequest): Promise<ProcessTree> {
  await ensureReaper();
  const [program = '', ...args] = command;
  const { marker, killTree } = markTree();
  const child = spawn(program, args, {
    ...options,
    env: { ...env, ...marker },
    detached: true,
    stdio: Array(pipes).fill('pipe'),
  }) as ChildProcessWithoutNullStreams;
  const { pid } = child;
  if (pid === undefined) throw (await once(child, 'error'))[0];
  // A broken pipe means that it has ended, which its exit tells better.
  for (const stream of child.stdio) stream?.on('error', () => {});

  const unwatch = watch(pid);
  let isKilled = false;
  const kill = (): void => {
    // Only once: afterwards its id may be another process's.
    if (!isKilled) killTree(pid);
    isKilled = true;
  };
  const unlisten = onAbort(signal, kill);
  child.once('exit', () => {
    kill();
    unlisten();
    unwatch();
  });
  return { child, pid, kill };
}
