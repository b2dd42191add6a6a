import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import type { TestProject } from 'vitest/node';
import which from 'which';

declare module 'vitest' {
  interface ProvidedContext {
    /** Holds docker-compose, the linters, and the node and npm of the images' major version. Every user can run them. */
    toolsBin: string;
  }
}

const TOOLS = ['docker-compose', 'nodejs=24', 'actionlint', 'ruff'];

export default async function installTools(project: TestProject): Promise<() => Promise<void>> {
  if (!(await which('micromamba', { nothrow: true }))) {
    throw new Error('The release tests get their tools through micromamba. Put it on PATH.');
  }
  const folder = await mkdtemp(join(tmpdir(), 'agora-release-'));
  await chmod(folder, 0o755);
  const prefix = join(folder, 'tools');
  await execa`micromamba create --yes --prefix ${prefix} --channel conda-forge ${TOOLS}`;
  project.provide('toolsBin', join(prefix, 'bin'));
  return () => rm(folder, { recursive: true, force: true });
}
