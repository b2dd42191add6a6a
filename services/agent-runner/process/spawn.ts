import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { execa, type ResultPromise } from 'execa';
import type { Environment } from './environment.ts';

/** Spawn errors that are the command's fault. Any other error (EAGAIN, ENOMEM, EMFILE) is the host's. */
const BAD_COMMAND = /^(?:ENOENT|EACCES|ENOEXEC|ENOTDIR|EISDIR|ELOOP|ENAMETOOLONG|E2BIG)$/;

const OPTIONS = { extendEnv: false, detached: true, buffer: false, reject: false } as const;

export interface Invocation {
  command: readonly [string, ...string[]];
  cwd: string;
  env: Environment;
  input: string;
}

export type Child = ResultPromise<typeof OPTIONS>;

/** `failure` resolves when the command is at fault, and rejects when this host is. */
export type Spawned = { child: Child; pid: number } | { failure: Promise<{ code: string; message: string }> };

/** Starts a program as the leader of a new session and process group. */
export function spawnLeader({ command: [program, ...args], cwd, env, input }: Invocation): Spawned {
  // When file descriptors run out, execa throws before it handles the child's `error` event, which would crash us.
  subscribe('child_process', ignoreErrors);
  try {
    const child = execa(program, args, { ...OPTIONS, cwd, env, input });
    return child.pid === undefined ? { failure: child.then(blame) } : { child, pid: child.pid };
  } catch (cause) {
    return { failure: Promise.reject(hostFailure(cause)) };
  } finally {
    unsubscribe('child_process', ignoreErrors);
  }
}

function ignoreErrors(message: unknown): void {
  (message as { process: ChildProcess }).process.on('error', () => {});
}

function blame(error: { code?: string; shortMessage?: string }): { code: string; message: string } {
  const { code = '', shortMessage = '' } = error;
  if (!BAD_COMMAND.test(code)) throw hostFailure(error);
  return { code, message: shortMessage };
}

function hostFailure(cause: unknown): Error {
  return new Error('This runner could not start a process. It may be out of processes, memory or files.', {
    cause,
  });
}
