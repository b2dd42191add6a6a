/**
 * A lock between processes that is free again the moment its holder dies.
 *
 * The folder holds numbered claims, and the highest one counts. Taking over from a dead holder means creating
 * the next number, which only one contender can do; deleting and recreating a single file would let two in.
 * A claim is a symlink, since that is created together with its content.
 */
import { mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../errors.ts';
import { parseJson } from '../files.ts';
import { type Identity, identify, identitySchema, isRunning } from './identity.ts';

const RELEASED = 'released';

export interface Lock {
  release(): void;
}

/** Null when a running process holds the lock. */
export function tryLock(folder: string): Lock | null {
  mkdirSync(folder, { recursive: true });
  const last = lastClaim(folder);
  if (runningClaimant(folder, last)) return null;

  const mine = last + 1;
  if (!claim(folder, mine, JSON.stringify(identify(process.pid)))) return null;
  // A slow contender can recreate a number that was swept meanwhile.
  if (lastClaim(folder) !== mine) return null;

  for (const number of claims(folder)) {
    if (number < mine) rmSync(join(folder, String(number)), { force: true });
  }
  return { release: () => void claim(folder, mine + 1, RELEASED) };
}

export function lockHolder(folder: string): Identity | null {
  return runningClaimant(folder, lastClaim(folder));
}

function claim(folder: string, number: number, content: string): boolean {
  try {
    symlinkSync(content, join(folder, String(number)));
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST' || codeOf(error) === 'ENOENT') return false;
    throw error;
  }
}

function runningClaimant(folder: string, number: number): Identity | null {
  const content = unlessMissing(() => readlinkSync(join(folder, String(number))), RELEASED);
  const claimant = parseJson(content, identitySchema);
  return claimant && isRunning(claimant) ? claimant : null;
}

function lastClaim(folder: string): number {
  return Math.max(0, ...claims(folder));
}

function claims(folder: string): number[] {
  return unlessMissing(() => readdirSync(folder), [])
    .map(Number)
    .filter(Number.isInteger);
}

function unlessMissing<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return fallback;
    throw error;
  }
}
