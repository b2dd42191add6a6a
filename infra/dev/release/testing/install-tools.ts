import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import type { TestProject } from 'vitest/node';
import which from 'which';

declare module 'vitest' {
  interface ProvidedContext {
    /**
     * A folder with docker-compose, the linters, and node, npm, mongod and mongosh as in the images. Any user can run
     * them.
     */
    toolsBin: string;
  }
}

const TOOLS = ['docker-compose', 'nodejs=24', 'actionlint', 'ruff', 'mongodb=7.0'];
/** The MongoDB shell, which runs MongoDB's health check. */
const MONGOSH = 'mongosh@2.12.0';

export default async function installTools(project: TestProject): Promise<() => Promise<void>> {
  if (!(await which('micromamba', { nothrow: true }))) {
    throw new Error('The release tests get their tools through micromamba. Put it on PATH.');
  }
  const folder = await mkdtemp(join(tmpdir(), 'agora-release-'));
  await chmod(folder, 0o755);
  const prefix = join(folder, 'tools');
  await execa`micromamba create --yes --prefix ${prefix} --channel conda-forge ${TOOLS}`;
  await execa`npm install --global --prefix ${prefix} --ignore-scripts --omit=optional --no-audit --no-fund ${MONGOSH}`;
  project.provide('toolsBin', join(prefix, 'bin'));
  return () => rm(folder, { recursive: true, force: true });
}
