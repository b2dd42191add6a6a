import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { MAX_STDERR_BYTES } from '#contracts';
import { firstBytes, lastBytes } from './clip.ts';
import type { Environment } from './environment.ts';
import { killTrees } from './kill-trees.ts';
import { ensureReaper, MARKER_VARIABLE, RUNNER_TAG, watch } from './reaper.ts';

/** How long to go on reading after the exit, should a descendant that cannot be found hold the pipes open. */
const DRAIN_TIMEOUT_MS = 500;

/** Failures to start that lie with the command. Any other (EAGAIN, ENOMEM, EMFILE) lies with this host. */
const BAD_COMMAND_CODES = [
  'ENOENT',
  'EACCES',
  'ENOEXEC',
  'ENOTDIR',
  'EISDIR',
  'ELOOP',
  'ENAMETOOLONG',
  'E2BIG',
];

export interface ProcessRequest {
  command: readonly [string, ...string[]];
  cwd: string;
  /** The whole environment. Only the marker of the process tree is added. */
  env: Environment;
  input: string;
  signal: AbortSignal;
  maxStdoutBytes: number;
  /** Given each line of stdout as it comes. True ends the process as an abort does. */
  stopAtLine?: (line: string) => boolean;
}

export type Ending =
  | { kind: 'exited'; code: number }
  | { kind: 'killed'; signal: string }
  | { kind: 'stopped' }
  | { kind: 'overflowed' }
  | { kind: 'unstartable'; code: string };

export interface ProcessResult {
  ending: Ending;
  stdout: string;
  /** The last MAX_STDERR_BYTES. */
  stderr: string;
}

/** Runs a program and leaves nothing of its process tree behind. Rejects only when this host cannot start it. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  await ensureReaper();
  if (request.signal.aborted) return { ending: { kind: 'stopped' }, stdout: '', stderr: '' };

  const [program, ...args] = request.command;
  const marker = `${RUNNER_TAG}${randomUUID()}`;
  const child = execa(program, args, {
    cwd: request.cwd,
    env: { ...request.env, [MARKER_VARIABLE]: marker },
    extendEnv: false,
    input: request.input,
    detached: true,
    buffer: false,
    reject: false,
  });
  const leader = child.pid;
  if (leader === undefined) return unstartable(await child);
  const unwatch = watch(leader);
  const killTree = (): void => killTrees([leader], `${MARKER_VARIABLE}=${marker}`);

  const output = { stdout: '', stderr: '' };
  let stdoutBytes = 0;
  let cutShort: Ending | undefined;
  let drainTimer: NodeJS.Timeout | undefined;

  const cut = (ending: Ending): void => {
    // Once the leader has exited its tree is dead already, and its id may be another process's.
    if (!cutShort && !drainTimer) killTree();
    cutShort ??= ending;
  };
  const stop = (): void => cut({ kind: 'stopped' });

  request.signal.addEventListener('abort', stop);
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (stdoutBytes > request.maxStdoutBytes) return;
    stdoutBytes += Buffer.byteLength(text);
    output.stdout += text;
    if (stdoutBytes > request.maxStdoutBytes) cut({ kind: 'overflowed' });
  });
  if (request.stopAtLine) {
    createInterface({ input: child.stdout }).on('line', (line) => request.stopAtLine?.(line) && stop());
  }
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    output.stderr = lastBytes(output.stderr + text, MAX_STDERR_BYTES);
  });
  child.once('exit', () => {
    request.signal.removeEventListener('abort', stop);
    killTree();
    unwatch();
    drainTimer = setTimeout(() => {
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    }, DRAIN_TIMEOUT_MS);
  });

  const { exitCode, signal } = await child;
  clearTimeout(drainTimer);
  return {
    ending: cutShort ?? (signal ? { kind: 'killed', signal } : { kind: 'exited', code: exitCode ?? 0 }),
    stdout: firstBytes(output.stdout, request.maxStdoutBytes),
    stderr: output.stderr,
  };
}

/** How a process failed, as the end of a sentence that anyone may see; null if it did not, or if we stopped it. */
export function failureOf(ending: Ending): string | null {
  switch (ending.kind) {
    case 'exited':
      return ending.code === 0 ? null : `exited with code ${ending.code}`;
    case 'killed':
      return `was killed by ${ending.signal}`;
    case 'overflowed':
      return 'wrote more output than is allowed';
    case 'unstartable':
      return `could not be started (${ending.code})`;
    case 'stopped':
      return null;
  }
}

function unstartable(error: { code?: string; shortMessage?: string }): ProcessResult {
  const { code = 'unknown error', shortMessage = '' } = error;
  if (!BAD_COMMAND_CODES.includes(code)) {
    throw new Error(`This runner could not start a process (${code}).`, { cause: error });
  }
  return {
    ending: { kind: 'unstartable', code },
    stdout: '',
    stderr: lastBytes(shortMessage, MAX_STDERR_BYTES),
  };
}
