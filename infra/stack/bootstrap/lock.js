import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BootstrapError, readIfPresent, root } from './checkout.js';

const LOCK = '.bootstrap.lock';
const POLL_MS = 200;
const MAX_WAIT_MS = 15 * 60_000;

/** Keeps two commands, started side by side, from installing or building into the same folders at once. */
export async function withLock(work) {
  if (!tryLock()) {
    console.error(`Waiting for process ${readIfPresent(LOCK)}, which is installing or building…`);
    const deadline = Date.now() + MAX_WAIT_MS;
    while (!tryLock()) {
      if (Date.now() > deadline)
        throw new BootstrapError(`If no build is running, delete ${join(root, LOCK)}.`);
      await sleep(POLL_MS);
    }
  }
  try {
    await work();
  } finally {
    unlock();
  }
}

function tryLock() {
  const holder = Number(readIfPresent(LOCK));
  if (holder > 0 && isGone(holder)) unlock();
  try {
    writeFileSync(join(root, LOCK), String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (error.code === 'EEXIST') return false;
    throw new BootstrapError(`Cannot write to ${root} (${error.code}). Use a checkout that you own.`);
  }
}

function unlock() {
  rmSync(join(root, LOCK), { force: true });
}

function isGone(pid) {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return error.code === 'ESRCH';
  }
}
