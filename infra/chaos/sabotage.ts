/** Deliberate bugs, to show that the checks can fail. They are written into a copy of the build, never the product. */
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { packageRoot } from '#kit';
import { CLI_ENTRY } from '../local/services.ts';
import type { CheckName } from './checks/index.ts';
import type { Fault } from './schedule.ts';

export interface Sabotage {
  /** The check that must notice. */
  caughtBy: CheckName;
  /** Each `find` must match the build's code exactly once. */
  patches: { find: RegExp; put: string }[];
  /** What brings the bug out, where the clients' work alone does not. */
  faults?: Fault[];
}

export const SABOTAGES: Record<string, Sabotage> = {};

/** Copies the build into `folder`, patches it, and gives its `agora` command. */
export function sabotagedBuild({ patches }: Sabotage, folder: string): string {
  mkdirSync(folder);
  for (const name of ['dist', 'package.json'])
    cpSync(join(packageRoot, name), join(folder, name), { recursive: true });
  for (const name of ['node_modules', 'services']) symlinkSync(join(packageRoot, name), join(folder, name));
  const chunks = join(folder, 'dist/chunks');
  for (const { find, put } of patches) {
    const places = readdirSync(chunks).flatMap((name) => {
      const code = readFileSync(join(chunks, name), 'utf8');
      return [...code.matchAll(new RegExp(find, 'g'))].map(() => ({ path: join(chunks, name), code }));
    });
    const [place] = places;
    if (!place || places.length > 1)
      throw new Error(`The sabotage no longer applies: ${find} matches the build ${places.length} times.`);
    writeFileSync(place.path, place.code.replace(find, put));
  }
  return join(folder, relative(packageRoot, CLI_ENTRY));
}
