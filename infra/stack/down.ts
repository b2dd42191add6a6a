import { existsSync } from 'node:fs';
import { lockFolder, openHome } from './home.ts';
import { isRunning } from './process/identity.js';
import { type Lock, lockHolder, tryLock } from './process/lock.js';
import { STOP_STAGES } from './process/program.ts';
import { terminate } from './process/terminate.ts';
import { finishRestore } from './restored.ts';
import { FORCE_SIGNAL } from './signals.ts';
import { clearState, readState } from './state.ts';

const SUPERVISOR_EXIT_MS = 5_000;

/**
 * Stops the stack on this home, and any processes that a killed `agora up` left. Waits for model calls in progress
 * unless `force` is set. Returns false if nothing was running.
 */
export async function down(home: string, { force = false } = {}): Promise<boolean> {
  if (!existsSync(lockFolder(home))) return false;

  const supervisor = lockHolder(lockFolder(home));
  if (supervisor) {
    const graceMs = longestStopMs(home) + SUPERVISOR_EXIT_MS;
    if (force) await terminate(supervisor, FORCE_SIGNAL, graceMs);
    else await terminate(supervisor, 'SIGTERM', graceMs, () => readWaitingFor(home).length > 0);
  }

  // If a new `agora up` has taken the lock meanwhile, it has cleared the leftovers and now owns the state file.
  const lock = tryLock(lockFolder(home));
  const leftovers = lock ? await clearLeftovers(home).finally(lock.release) : 0;
  return supervisor !== null || leftovers > 0;
}

/** Locks the home, and cleans up after a killed run or restore. Returns null if another command has the lock. */
export async function takeHome(home: string, onLeftovers?: (count: number) => void): Promise<Lock | null> {
  openHome(home);
  const lock = tryLock(lockFolder(home));
  if (!lock) return null;
  const leftovers = await clearLeftovers(home);
  if (leftovers > 0) onLeftovers?.(leftovers);
  finishRestore(home);
  return lock;
}

/** The model calls that must finish before the stack on this home can stop. */
export function readWaitingFor(home: string): string[] {
  return readState(home).parts.flatMap(({ identity, waitingFor = [] }) =>
    waitingFor.length > 0 && identity && isRunning(identity) ? waitingFor : [],
  );
}

/** Ends the processes that the state file names, and counts them. The caller must hold the lock. */
export async function clearLeftovers(home: string): Promise<number> {
  const leftovers = readState(home).parts.flatMap(({ identity, stop }) =>
    identity && isRunning(identity) ? [{ identity, ...stop }] : [],
  );
  for (const stage of STOP_STAGES) {
    const due = leftovers.filter((leftover) => leftover.stage === stage);
    await Promise.all(due.map(({ identity, signal, graceMs }) => terminate(identity, signal, graceMs)));
  }
  clearState(home);
  return leftovers.length;
}

function longestStopMs(home: string): number {
  return STOP_STAGES.length * Math.max(0, ...readState(home).parts.map(({ stop }) => stop.graceMs));
}
