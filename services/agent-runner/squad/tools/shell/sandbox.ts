import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { accept, type Result, refuse } from '#contracts';
import { childController, messageOf, pause } from '#kit';
import { findProgram } from '../../../process/find-program.ts';
import { startTree } from '../../process-tree.ts';
import { packFiles } from './archive.ts';
import { memoryOfTree } from './memory.ts';
import { MAX_DISK_BYTES, MAX_MEMORY_BYTES, sandboxArguments } from './sandbox-command.ts';

const MAX_OUTPUT_BYTES = 4 * 1024 * 1024;
const CHECK_MEMORY_EVERY_MS = 200;
const PROBE_TIMEOUT_MS = 20_000;
/** The timeout inside the sandbox is this much longer than the runner's, and matters only if the runner is frozen. */
const BACKSTOP_SECONDS = 5;
const NOBODY = { uid: 65534, gid: 65534 };

export interface Sandbox {
  bwrap: string;
  mounts: string[];
  user: Partial<typeof NOBODY>;
}

export interface SandboxRun {
  command: string;
  files: ReadonlyMap<string, Buffer>;
  timeoutMs: number;
  maxMemoryBytes?: number;
  signal: AbortSignal;
}

export type SandboxResult = { output: string } & (
  | { exitCode: number; archive: Buffer; remarks: string[] }
  /** Why the command was stopped, worded to follow "The command". */
  | { failure: string }
);

/** A sandbox that has been seen to work on this host, or the reason why there is none. */
export async function findSandbox(mounts: string[], path: string | undefined): Promise<Result<Sandbox>> {
  if (process.platform !== 'linux') return refuse(503, 'Its sandbox, bubblewrap, runs only on Linux.');
  const bwrap = await findProgram('bwrap', '/', path);
  if (!bwrap) return refuse(503, 'There is no bwrap on PATH. Install bubblewrap 0.8 or newer.');
  const sandbox = { bwrap, mounts, user: (await isRealRoot()) ? NOBODY : {} };
  const { signal } = childController();
  const trial = { command: 'true', files: new Map(), timeoutMs: PROBE_TIMEOUT_MS, signal };
  const result = await runInSandbox(sandbox, trial).catch((error) => ({ failure: messageOf(error) }));
  if ('exitCode' in result && result.exitCode === 0) return accept(sandbox);
  const cause = 'failure' in result ? result.failure : result.output;
  return refuse(503, `It needs bubblewrap 0.8 or newer, and user namespaces. A trial ${cause}`);
}

/** Whether the runner is the host's root. If so, commands run as `nobody`: root is exempt from process limits. */
async function isRealRoot(): Promise<boolean> {
  if (process.getuid?.() !== 0) return false;
  // Root in a user namespace that maps only one id is not the real root, and cannot switch to another user.
  return !/^\s*0\s+\d+\s+1\s*$/.test(await readFile('/proc/self/uid_map', 'utf8').catch(() => ''));
}

export async function runInSandbox(
  { bwrap, mounts, user }: Sandbox,
  run: SandboxRun,
): Promise<SandboxResult> {
  const { timeoutMs, signal, maxMemoryBytes = MAX_MEMORY_BYTES } = run;
  const maxSeconds = Math.ceil(timeoutMs / 1000) + BACKSTOP_SECONDS;
  const command = [bwrap, ...sandboxArguments(mounts, run.command, maxSeconds)];
  const input = await packFiles(run.files);
  const { child, kill } = await startTree({ command, cwd: '/', env: {}, pipes: 4, signal, ...user });

  let failure: string | undefined;
  const stop = (because: string): void => {
    failure ??= because;
    kill();
  };
  const tooMuchOutput = (): void => stop(`printed more than ${MAX_OUTPUT_BYTES} bytes`);
  const stdout = collect(child.stdout, MAX_OUTPUT_BYTES, tooMuchOutput);
  const stderr = collect(child.stderr, MAX_OUTPUT_BYTES, tooMuchOutput);
  const archive = collect(child.stdio[3] as Readable, MAX_DISK_BYTES, () =>
    stop(`left more than ${MAX_DISK_BYTES} bytes of files`),
  );
  const ended = childController();
  const timer = setTimeout(() => stop(`ran for more than ${timeoutMs} ms`), timeoutMs);
  void outgrows(child.pid ?? 0, maxMemoryBytes, ended.signal).then(
    (isOver) => isOver && stop(`used more than ${maxMemoryBytes} bytes of memory`),
  );
  child.stdin.end(input);
  const [code] = await once(child, 'close').finally(() => {
    clearTimeout(timer);
    ended.abort();
  });

  const output = stdout().toString();
  const remarks = stderr().toString().trim().split('\n');
  if (failure || code !== 0)
    return { output, failure: failure ?? `failed in its sandbox: ${remarks.join(' ')}` };
  return { output, exitCode: Number(remarks.pop()), archive: archive(), remarks };
}

function collect(stream: Readable, maxBytes: number, onOverflow: () => void): () => Buffer {
  const parts: Buffer[] = [];
  let bytes = 0;
  stream.on('data', (part: Buffer) => {
    bytes += part.length;
    if (bytes > maxBytes) onOverflow();
    else parts.push(part);
  });
  return () => Buffer.concat(parts);
}

/** Resolves true if a process tree's memory exceeds `maxBytes`. It polls, as only a cgroup could limit a whole tree. */
async function outgrows(pid: number, maxBytes: number, ended: AbortSignal): Promise<boolean> {
  await pause(CHECK_MEMORY_EVERY_MS, ended);
  while (!ended.aborted) {
    if ((await memoryOfTree(pid)) > maxBytes) return true;
    await pause(CHECK_MEMORY_EVERY_MS, ended);
  }
  return false;
}
