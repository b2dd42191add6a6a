/**
 * A lock between processes that is free again as soon as its holder dies. It is plain JavaScript that imports
 * no package, because the bootstrap takes it before anything is installed or compiled.
 *
 * The lock's folder holds numbered claims, and the highest number holds the lock. To take over from a dead holder,
 * a process creates the next number, which only one process can do. A claim is a symlink, because a symlink is
 * created together with its content.
 */
import { existsSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { identify, isRunning } from './identity.js';

const RELEASED = 'released';
const POLL_MS = 200;
const MAX_WAIT_MS = 30 * 60_000;

/** @typedef {{ release(): void }} Lock */

/**
 * Returns null if a running process holds the lock.
 * @type {(folder: string) => Lock | null}
 */
export const tryLock = (folder) => {
  mkdirSync(folder, { recursive: true });
  const last = lastClaim(folder);
  const mine = last + 1;
  if (lockHolder(folder, last) || !claim(folder, mine, JSON.stringify(identify(process.pid)))) return null;
  // A slow process can recreate a low number that a later holder has already deleted.
  if (lastClaim(folder) !== mine) return null;

  for (const number of claims(folder)) {
    if (number < mine) rmSync(join(folder, String(number)), { force: true });
  }
  return { release: () => void claim(folder, mine + 1, RELEASED) };
};

/**
 * Calls `onWait` once if the lock is taken. Returns null if the lock is still taken after `MAX_WAIT_MS`.
 * @type {(folder: string, onWait: () => void, signal?: AbortSignal) => Promise<Lock | null>}
 */
export const waitForLock = async (folder, onWait, signal) => {
  for (let waitedMs = 0; waitedMs < MAX_WAIT_MS; waitedMs += POLL_MS) {
    const lock = tryLock(folder);
    if (lock) return lock;
    if (waitedMs === 0) onWait();
    await delay(POLL_MS, undefined, { signal });
  }
  return null;
};

/** @type {(folder: string, number?: number) => import('./identity.js').Identity | null} */
export const lockHolder = (folder, number = lastClaim(folder)) => {
  try {
    const claimant = JSON.parse(readlinkSync(join(folder, String(number))));
    return claimant && isRunning(claimant) ? claimant : null;
  } catch (error) {
    // The claim is missing, or it says RELEASED, which is not JSON.
    if (error instanceof SyntaxError || Object(error).code === 'ENOENT') return null;
    throw error;
  }
};

/** @type {(folder: string, number: number, content: string) => boolean} */
const claim = (folder, number, content) => {
  try {
    symlinkSync(content, join(folder, String(number)));
    return true;
  } catch (error) {
    if (['EEXIST', 'ENOENT'].includes(Object(error).code)) return false;
    throw error;
  }
};

/** @param {string} folder */
function lastClaim(folder) {
  return Math.max(0, ...claims(folder));
}

/** @param {string} folder */
function claims(folder) {
  return existsSync(folder) ? readdirSync(folder).map(Number).filter(Number.isInteger) : [];
}
