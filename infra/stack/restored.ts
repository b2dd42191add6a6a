/** How restored data takes the place of a home's own: one rename decides it, and a crash cannot leave a mixture. */
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { OWNER_ONLY_FOLDER, readJsonFile, writeJsonFile } from './files.ts';
import { serverFolder } from './home.ts';

const planSchema = z.object({ servers: z.array(z.string()), aside: z.string() });

export const draftFolder = (home: string): string => join(home, 'restoring');
const planFile = (home: string): string => join(draftFolder(home), 'plan.json');

/** Puts the draft in the place of these servers' folders. Gives the folder that holds those now, if there were any. */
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

/** Completes a restore that was decided, wherever it was interrupted. The caller holds the lock. */
export function finishRestore(home: string): void {
  const plan = readJsonFile(planFile(home), planSchema);
  if (!plan) return;
  const draft = draftFolder(home);
  for (const name of plan.servers.filter((server) => existsSync(serverFolder(home, server)))) {
    mkdirSync(join(home, plan.aside), { recursive: true, mode: OWNER_ONLY_FOLDER });
    renameSync(serverFolder(home, name), join(home, plan.aside, name));
  }
  // From here on, a server's folder in the home is a restored one.
  writeJsonFile(planFile(home), { ...plan, servers: [] });
  for (const entry of readdirSync(draft, { withFileTypes: true })) {
    if (entry.isDirectory()) renameSync(serverFolder(draft, entry.name), serverFolder(home, entry.name));
  }
  rmSync(draft, { recursive: true });
}
