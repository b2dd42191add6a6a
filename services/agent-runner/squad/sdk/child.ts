import { spawn } from 'node:child_process';
import type { SpawnedProcess, SpawnOptions } from '@anthropic-ai/claude-agent-sdk';
import { onAbort } from '#kit';
import { lastBytes } from '../../process/index.ts';
import { markTree, watch } from '../../process/reaper.ts';

const MAX_STDERR_BYTES = 1000;

/** The SDK's process, in a group of its own. It ends when the signal aborts, or with the runner. */
export class SdkChild {
  stderr = '';
  exited: Promise<void> = Promise.resolve();
  readonly #signal: AbortSignal;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  spawn({ command, args, cwd, env }: SpawnOptions): SpawnedProcess {
    const { marker, killTree } = markTree();
    const child = spawn(command, args, { cwd, env: { ...env, ...marker }, detached: true });
    // The SDK reports a failure to start, but would not hear of one that came before it listens.
    child.on('error', () => {});
    const { pid } = child;
    if (pid === undefined) return child;

    const unwatch = watch(pid);
    const kill = (): void => killTree(pid);
    child.stdin.on('error', () => {});
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = lastBytes(this.stderr + text, MAX_STDERR_BYTES);
    });
    const unlisten = onAbort(this.#signal, kill);
    this.exited = new Promise((resolve) => {
      child.once('exit', () => {
        unlisten();
        kill();
        unwatch();
        resolve();
      });
    });
    return child;
  }
}
