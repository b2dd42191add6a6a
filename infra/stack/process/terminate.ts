import { setTimeout as delay } from 'node:timers/promises';
import { codeOf } from '../errors.ts';
import { type Identity, isRunning } from './identity.js';

const EXIT_POLL_MS = 25;
const KILL_WAIT_MS = 5_000;

/** Sends `signal`, sends SIGKILL after `graceMs`, and waits for the exit. The grace period restarts while `isBusy`. */
export async function terminate(
  target: Identity,
  signal: NodeJS.Signals,
  graceMs: number,
  isBusy = (): boolean => false,
): Promise<void> {
  send(target, signal);
  // A process that was suspended with Ctrl-Z does not act on the signal until it is continued.
  send(target, 'SIGCONT');
  if (await endsWithin(target, graceMs, isBusy)) return;
  send(target, 'SIGKILL');
  await endsWithin(target, KILL_WAIT_MS, () => false);
}

function send(target: Identity, signal: NodeJS.Signals): void {
  try {
    if (isRunning(target)) process.kill(target.pid, signal);
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') throw error;
  }
}

async function endsWithin(target: Identity, waitMs: number, isBusy: () => boolean): Promise<boolean> {
  let since = performance.now();
  while (isRunning(target)) {
    if (isBusy()) since = performance.now();
    if (performance.now() - since >= waitMs) return false;
    await delay(EXIT_POLL_MS);
  }
  return true;
}
