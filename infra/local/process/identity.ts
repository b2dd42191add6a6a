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

/** Asks with `signal`, insists after `graceMs`, and resolves once the process is gone. */
export async function terminate(target: Identity, signal: NodeJS.Signals, graceMs: number): Promise<void> {
  if (!(await signalAndWait(target, signal, graceMs))) await signalAndWait(target, 'SIGKILL', KILL_WAIT_MS);
}

async function signalAndWait(target: Identity, signal: NodeJS.Signals, waitMs: number): Promise<boolean> {
  try {
    if (isRunning(target)) process.kill(target.pid, signal);
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') throw error;
  }
  const deadline = performance.now() + waitMs;
  while (isRunning(target) && performance.now() < deadline) await delay(EXIT_POLL_MS);
  return !isRunning(target);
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
