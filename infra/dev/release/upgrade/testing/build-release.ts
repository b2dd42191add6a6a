import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { packageRoot } from '#kit';
import { openFolder, shellEnv } from '../../testing/checkout.ts';

const RELEASED_COMMIT = readFileSync(new URL('../released-commit', import.meta.url), 'utf8').trim();

/** Installs and builds the released commit with its own lockfile, and gives the path of its `agora` command. */
export async function buildRelease(): Promise<string> {
  const git = execa({ cwd: packageRoot });
  const { failed } = await git({ reject: false })`git cat-file -e ${`${RELEASED_COMMIT}^{commit}`}`;
  if (failed) {
    throw new Error(
      `This copy's git history lacks the released commit ${RELEASED_COMMIT}, which the upgrade tests build. Use a full clone, or run \`git fetch --unshallow\`.`,
    );
  }
  const folder = await openFolder('released');
  await git({ buffer: { stdout: false } })`git archive ${RELEASED_COMMIT}`.pipe`tar -x -C ${folder}`;
  const shell = execa({ cwd: folder, env: shellEnv(), extendEnv: false });
  await shell`npm ci --ignore-scripts --no-audit --no-fund`;
  await shell`npm run prepare`;
  return join(folder, 'dist/infra/cli/main.js');
}
