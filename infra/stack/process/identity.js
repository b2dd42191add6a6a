/**
 * The system reuses pids, so a process that is recorded on disk is identified by its pid and its start time.
 * This file is plain JavaScript because the lock needs it; see lock.js.
 */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** @typedef {{ pid: number, started: string }} Identity */

/**
 * Returns null if no such process runs. A zombie counts as ended, although it still has its pid.
 * @type {(pid: number) => Identity | null}
 */
export const identify = (pid) => {
  const [state, started] = process.platform === 'linux' ? readProcfs(pid) : readPs(pid);
  return state && started && !state.startsWith('Z') ? { pid, started } : null;
};

/** @param {Identity} identity */
export function isRunning({ pid, started }) {
  return identify(pid)?.started === started;
}

/** @param {number} pid */
function readProcfs(pid) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    // The command's name may hold spaces and brackets. Fields 3 (state) to 22 (start time) follow the name.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return [fields[0], `${boot}/${fields[19]}`];
  } catch {
    return [];
  }
}

/** @param {number} pid */
function readPs(pid) {
  const { stdout } = spawnSync('/bin/ps', ['-o', 'state=', '-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  const [state, ...started] = (stdout ?? '').trim().split(/\s+/);
  return [state, started.join(' ')];
}
