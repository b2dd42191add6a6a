/**
 * A runner that gets SIGKILL cannot clean up its child processes, so a separate process, the reaper, does. The reaper
 * runs in its own session and reads the runner's process groups from a pipe, which closes when the runner ends.
 *
 * The reaper's program is passed as source text, because no one file runs from both TypeScript and dist/ on Node 20.
 */
import { spawn } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { killTrees } from './kill-trees.ts';

const MARKER_VARIABLE = 'AGORA_PROCESS_TREE';

/** The prefix of this runner's process-tree markers and scratch folders, by which the reaper finds them. */
export const RUNNER_TAG = `agora-call-${randomBytes(6).toString('hex')}-`;

const leaders = new Set<number>();
let reaper: Promise<void> | undefined;
let pipe: Socket | undefined;

/** Starts the reaper if none is running. From then on, the reaper finds new process trees by their marker. */
export async function ensureReaper(): Promise<void> {
  reaper ??= startReaper().catch((error: unknown) => {
    reaper = undefined;
    throw error;
  });
  await reaper;
}

/** Returns a unique environment variable that marks a new process tree, and a function that kills that tree. */
export function markTree(): { marker: Record<string, string>; killTree(leader: number): void } {
  const value = `${RUNNER_TAG}${randomUUID()}`;
  return {
    marker: { [MARKER_VARIABLE]: value },
    killTree: (leader) => killTrees([leader], `${MARKER_VARIABLE}=${value}`),
  };
}

/** Tells the reaper to kill this process group if the runner dies. Call the returned function to undo that. */
export function watch(leader: number): () => void {
  leaders.add(leader);
  report();
  return () => {
    leaders.delete(leader);
    report();
  };
}

function report(): void {
  pipe?.write(`${JSON.stringify([...leaders])}\n`);
}

async function startReaper(): Promise<void> {
  const settings = JSON.stringify({ variable: MARKER_VARIABLE, tag: RUNNER_TAG, scratchRoot: tmpdir() });
  const args = ['--title=agora-reaper', '-e', `(${reap})(${killTrees}, ${settings})`];
  const child = spawn(process.execPath, args, {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  await once(child, 'spawn');
  child.unref();
  child.once('exit', () => {
    reaper = undefined;
  });
  pipe = child.stdin as Socket;
  pipe.unref().on('error', () => {}); // A dead reaper is replaced at the next call.
  report();
}

/** The reaper's whole program. Like `killTrees`, it must refer to nothing outside its own body. */
function reap(
  kill: typeof killTrees,
  settings: { variable: string; tag: string; scratchRoot: string },
): void {
  const fs = process.getBuiltinModule('node:fs');
  const { variable, tag, scratchRoot } = settings;
  let latest = '[]';
  process
    .getBuiltinModule('node:readline')
    .createInterface({ input: process.stdin })
    .on('line', (line) => {
      latest = line;
    })
    .on('close', () => {
      kill(JSON.parse(latest), `${variable}=${tag}`);
      for (const name of fs.readdirSync(scratchRoot).filter((entry) => entry.startsWith(tag))) {
        fs.rmSync(`${scratchRoot}/${name}`, { recursive: true, force: true, maxRetries: 5 });
      }
    });
}
