import { createInterface } from 'node:readline';
import { MAX_STDERR_BYTES } from '#contracts';
import { firstBytes, lastBytes } from './clip.ts';
import { ensureReaper, markTree, watch } from './reaper.ts';
import { type Child, type Invocation, spawnLeader, startFailureOf } from './spawn.ts';

/** How long to keep reading output after the program exits, in case an escaped descendant keeps the pipes open. */
const DRAIN_TIMEOUT_MS = 500;

/** A program to run. `env` is its whole environment: it inherits nothing, and only a process-tree marker is added. */
export interface ProcessRequest extends Invocation {
  signal: AbortSignal;
  maxStdoutBytes: number;
  /** Called with each line of stdout. Returning true stops the process, as an abort would. */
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
  /** The last part of stderr, at most MAX_STDERR_BYTES long. */
  stderr: string;
}

/** Runs a program, then kills what is left of its process tree. Rejects only if the host cannot start a process. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  await ensureReaper();
  if (request.signal.aborted) return { ending: { kind: 'stopped' }, stdout: '', stderr: '' };

  const { marker, killTree } = markTree();
  const child = spawnLeader({ ...request, env: { ...request.env, ...marker } });
  const { pid } = child;
  if (pid === undefined) {
    const { code, message } = await startFailureOf(child);
    const stderr = lastBytes(message, MAX_STDERR_BYTES);
    return { ending: { kind: 'unstartable', code }, stdout: '', stderr };
  }
  const unwatch = watch(pid);
  return supervise(child, request, () => killTree(pid)).finally(unwatch);
}

async function supervise(
  child: Child,
  request: ProcessRequest,
  killTree: () => void,
): Promise<ProcessResult> {
  const output = { stdout: '', stderr: '' };
  let stdoutBytes = 0;
  let cutShort: Ending | undefined;
  let drainTimer: NodeJS.Timeout | undefined;

  const cut = (ending: Ending): void => {
    // Do not kill after the leader has exited: its tree is already dead, and another process may have reused its pid.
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

/** Describes a failure for a public message, such as "exited with code 1". Null on success, or if we stopped it. */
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
