import { type ChildProcessWithoutNullStreams, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { onAbort } from '#kit';
import { ensureReaper, markTree, watch } from '../process/reaper.ts';

export interface TreeRequest extends Pick<SpawnOptions, 'uid' | 'gid'> {
  command: readonly string[];
  cwd?: string;
  env: NodeJS.ProcessEnv;
  /** The number of pipes to open, including stdin, stdout and stderr. */
  pipes: number;
  signal: AbortSignal;
}

export interface ProcessTree {
  child: ChildProcessWithoutNullStreams;
  kill(): void;
}

export async function startTree(request: TreeRequest): Promise<ProcessTree> {
  await ensureReaper();
  const tree = spawnTree(request);
  if (tree.child.pid === undefined) throw (await once(tree.child, 'error'))[0];
  return tree;
}

/** Starts a program. It and its descendants are killed when it exits, when `signal` aborts, or if the runner dies. */
export function spawnTree({ command, env, pipes, signal, ...options }: TreeRequest): ProcessTree {
  const [program = '', ...args] = command;
  const { marker, killTree } = markTree();
  const child = spawn(program, args, {
    ...options,
    env: { ...env, ...marker },
    detached: true,
    stdio: Array(pipes).fill('pipe'),
  }) as ChildProcessWithoutNullStreams;
  const { pid } = child;
  if (pid === undefined) return { child, kill: () => {} };
  // A broken pipe only means that the process has ended, and the exit event reports that.
  for (const stream of child.stdio) stream?.on('error', () => {});

  const unwatch = watch(pid);
  let isKilled = false;
  const kill = (): void => {
    // Kill only once, because another process may reuse the id afterwards.
    if (!isKilled) killTree(pid);
    isKilled = true;
  };
  const unlisten = onAbort(signal, kill);
  child.once('exit', () => {
    kill();
    unlisten();
    unwatch();
  });
  return { child, kill };
}
