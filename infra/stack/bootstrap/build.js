import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { npmStep, readIfPresent, root } from './checkout.js';

const SOURCES = /^(contracts|infra|services|web|package(-lock)?\.json|tsconfig.*\.json)$/;
const NOT_SOURCES = /^(node_modules|testing|harness|\..*)$|\.test\.tsx?$/;
const STAMP = 'dist/.built-from';

export function isBuilt() {
  return readIfPresent(STAMP) === fingerprint();
}

export async function build() {
  // Take the fingerprint before building, so that a file edited during the build makes the build stale.
  const builtFrom = fingerprint();
  rmSync(join(root, STAMP), { force: true });
  // Any other NODE_ENV would have Vite bundle React's development build.
  await npmStep('Building', ['run', '--silent', 'build'], { NODE_ENV: 'production' });
  writeFileSync(join(root, STAMP), builtFrom);
}

/** Deletes dist/ before packing, because the compiler leaves the output of deleted sources there. */
export function discardBuild() {
  rmSync(join(root, 'dist'), { recursive: true, force: true });
}

/** A hash of the sources' names and content. Unlike timestamps, it survives a copy or a switch of branch and back. */
function fingerprint() {
  const hash = createHash('sha256');
  for (const file of sourcesIn('.', (name) => SOURCES.test(name)).sort()) {
    hash.update(`${file}\0`).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}

function sourcesIn(folder, isSource = (name) => !NOT_SOURCES.test(name)) {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter((entry) => isSource(entry.name))
    .flatMap((entry) =>
      entry.isDirectory() ? sourcesIn(join(folder, entry.name)) : join(folder, entry.name),
    );
}
