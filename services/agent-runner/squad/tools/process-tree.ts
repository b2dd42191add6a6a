import { type ChildProcessWithoutNullStreams, type SpawnOptions, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { onAbort } from '#kit';
import type { Environment } from '../../process/environment.ts';
import { killTrees } from '../../process/kill-trees.ts';
import { ensureReaper, MARKER_VARIABLE, RUNNER_TAG, watch } from '../../process/reaper.ts';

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
  const marker = `${RUNNER_TAG}${randomUUID()}`;
  const child = spawn(program, args, {
    ...options,
    env: { ...env, [MARKER_VARIABLE]: marker },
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
    if (!isKilled) killTrees([pid], `${MARKER_VARIABLE}=${marker}`);
    isKilled = true;
  };
  const withdraw = onAbort(signal, kill);
  child.once('exit', () => {
    kill();
    withdraw();
    unwatch();
  });
  return { child, pid, kill };
}
