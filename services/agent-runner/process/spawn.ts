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

/** Starts a program as the leader of a new session and process group. The child has no pid if that failed. */
export function spawnLeader({ command: [program, ...args], cwd, env, input }: Invocation): Child {
  // Add an `error` listener to the child as soon as it is created. When file descriptors run out, execa throws before
  // it adds its own, and the unhandled event would crash the runner.
  subscribe('child_process', ignoreErrors);
  try {
    return execa(program, args, { ...OPTIONS, cwd, env, input });
  } catch (cause) {
    throw hostFailure(cause);
  } finally {
    unsubscribe('child_process', ignoreErrors);
  }
}

function ignoreErrors(message: unknown): void {
  (message as { process: ChildProcess }).process.on('error', () => {});
}

/** Why a child process did not start, if its command is at fault. Rejects if this host is at fault. */
export async function startFailureOf(child: Child): Promise<{ code: string; message: string }> {
  const error = await child;
  const { code = '', shortMessage = '' } = error;
  if (!BAD_COMMAND.test(code)) throw hostFailure(error);
  return { code, message: shortMessage };
}

function hostFailure(cause: unknown): Error {
  return new Error('This runner could not start a process. It may be out of processes, memory or files.', {
    cause,
  });
}
