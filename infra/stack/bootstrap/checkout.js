/** What the bootstrap's steps share. They run before anything is installed, so they import only Node. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../../..', import.meta.url));

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** An error whose message tells the user what to do, so it is shown without a stack trace. */
export class BootstrapError extends Error {}

/** The text of a file in the checkout, or null when it is missing. */
export function readIfPresent(path) {
  try {
    return readFileSync(join(root, path), 'utf8');
  } catch (error) {
    if (error.code === 'ENOENT') return null;
    throw error;
  }
}

/** Runs npm, and prints the step's title and duration. All output goes to stderr, to keep stdout for the command. */
export async function npmStep(title, args, env = {}) {
  console.error(`${title}…`);
  const startedAt = Date.now();
  // Use a process group, so that a signal reaches the programs that npm's shell started. npm signals only the shell.
  const child = spawn('npm', args, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ['ignore', process.stderr, process.stderr],
    detached: true,
  });
  const stop = (signal) => process.kill(-child.pid, signal);
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  const [code, signal] = await once(child, 'exit');
  for (const signal of STOP_SIGNALS) process.off(signal, stop);

  if (signal) throw new BootstrapError(`${title} was interrupted. The next run takes it up again.`);
  if (code !== 0) throw new BootstrapError(`${title} failed; the cause is above.`);
  console.error(`${title} took ${((Date.now() - startedAt) / 1000).toFixed(1)} s.`);
}
