/** Pids are reused, so a process that is remembered on disk is named by its pid and the moment it started. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { codeOf } from '../errors.ts';

const EXIT_POLL_MS = 25;
const KILL_WAIT_MS = 5_000;

export const identitySchema = z.object({ pid: z.int().positive(), started: z.string() });
export type Identity = z.infer<typeof identitySchema>;

/** Null when no such process runs. A zombie has ended, though it still holds its pid. */
export function identify(pid: number): Identity | null {
  const found = process.platform === 'linux' ? askProcfs(pid) : askPs(pid);
  return found && !found.state.startsWith('Z') ? { pid, started: found.started } : null;
}

export function isRunning({ pid, started }: Identity): boolean {
  return identify(pid)?.started === started;
}

/**
 * Asks with `signal`, insists after `graceMs`, and resolves once the process is gone. The grace starts again
 * whenever `isBusy` says so.
 */
export async function terminate(
  target: Identity,
  signal: NodeJS.Signals,
  graceMs: number,
  isBusy = (): boolean => false,
): Promise<void> {
  send(target, signal);
  // One that was suspended, as by Ctrl-Z, would not act on the signal.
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

interface Sighting {
  state: string;
  started: string;
}

function askProcfs(pid: number): Sighting | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    // The command's name may hold spaces and brackets. After it come fields 3 (state) to 22 (ticks since boot).
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return { state: fields[0] ?? '', started: `${boot}/${fields[19]}` };
  } catch {
    return null;
  }
}

function askPs(pid: number): Sighting | null {
  const { stdout } = spawnSync('/bin/ps', ['-o', 'state=', '-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  const [state, ...started] = (stdout ?? '').trim().split(/\s+/);
  return state ? { state, started: started.join(' ') } : null;
}
