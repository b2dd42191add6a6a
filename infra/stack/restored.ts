/**
 * Swaps restored data into AGORA_HOME. Writing plan.json commits the swap, and the next run finishes it after a crash.
 */
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { OWNER_ONLY_FOLDER, readJsonFile, writeJsonFile } from './files.ts';
import { serverFolder } from './home.ts';

const planSchema = z.object({ servers: z.array(z.string()), aside: z.string() });

export const draftFolder = (home: string): string => join(home, 'restoring');
const planFile = (home: string): string => join(draftFolder(home), 'plan.json');

/** Replaces these servers' folders with the restored ones. Returns the folder that keeps the old data, if any. */
export function commitRestore(
  home: string,
  servers: readonly { name: string }[],
  stamp: string,
): string | null {
  const aside = `replaced-${stamp}`;
  writeJsonFile(planFile(home), { servers: servers.map(({ name }) => name), aside });
  finishRestore(home);
  return existsSync(join(home, aside)) ? join(home, aside) : null;
}

/** Finishes a committed restore, at whichever step it was interrupted. The caller must hold the home's lock. */
export function finishRestore(home: string): void {
  const plan = readJsonFile(planFile(home), planSchema);
  if (!plan) return;
  const draft = draftFolder(home);
  for (const name of plan.servers.filter((server) => existsSync(serverFolder(home, server)))) {
    mkdirSync(join(home, plan.aside), { recursive: true, mode: OWNER_ONLY_FOLDER });
    renameSync(serverFolder(home, name), join(home, plan.aside, name));
  }
  // Record that the old folders are moved, so that a rerun does not mistake restored folders for old ones.
  writeJsonFile(planFile(home), { ...plan, servers: [] });
  for (const entry of readdirSync(draft, { withFileTypes: true })) {
    if (entry.isDirectory()) renameSync(serverFolder(draft, entry.name), serverFolder(home, entry.name));
  }
  rmSync(draft, { recursive: true });
}
