import { lstat, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureReaper, RUNNER_TAG } from './reaper.ts';

const SCRATCH_NAME = /^agora-call-[0-9a-f]{12}-/;
/** The age at which a leftover scratch folder is removed. No call may take nearly this long. */
const ABANDONED_AFTER_MS = 24 * 3_600_000;

let swept: Promise<void> | undefined;

/** Runs `use` with a new temporary folder, then removes the folder. If the runner is killed first, the reaper does. */
export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  swept ??= removeAbandonedFolders(tmpdir());
  await Promise.all([swept, ensureReaper()]);
  const folder = await mkdtemp(join(tmpdir(), RUNNER_TAG));
  try {
    return await use(folder);
  } finally {
    await remove(folder);
  }
}

/** Removes old scratch folders, which remain when the reaper dies with the runner, as in a power cut. */
export async function removeAbandonedFolders(root: string): Promise<void> {
  const names = await readdir(root).catch(() => []);
  for (const folder of names.filter((name) => SCRATCH_NAME.test(name)).map((name) => join(root, name))) {
    const stats = await lstat(folder).catch(() => null);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await remove(folder);
  }
}

/** Removes a folder and ignores errors, because a failed clean-up must not discard an answer that was paid for. */
async function remove(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
}
