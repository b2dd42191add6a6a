import { existsSync } from 'node:fs';
import { chmod, cp } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { scratchFolder } from '#harness/run';
import { packageRoot } from '#kit';

/** A scratch folder that the rehearsal's unprivileged user can enter. */
export async function openFolder(name: string): Promise<string> {
  const folder = scratchFolder(name);
  await chmod(folder, 0o755);
  return folder;
}

/** What a clone would hold if the work tree were committed now: no node_modules, no dist, no .env. */
export async function freshCheckout(): Promise<string> {
  const checkout = await openFolder('checkout');
  const { stdout } = await execa({ cwd: packageRoot })`git ls-files -z --cached --others --exclude-standard`;
  for (const file of stdout.split('\0')) {
    if (file && existsSync(join(packageRoot, file))) await cp(join(packageRoot, file), join(checkout, file));
  }
  return checkout;
}

/** The environment of a user's shell: without what `npm run` and Vitest added, and without Agora's settings. */
export function shellEnv(): NodeJS.ProcessEnv {
  const added = /^(npm_(command|lifecycle|package|config_local_prefix)|VITEST|NODE_ENV$|AGORA_(?!TOOLS$))/;
  const kept = Object.entries(process.env).filter(([name]) => !added.test(name));
  const folders = process.env.PATH?.split(':').filter((folder) => !folder.endsWith('node_modules/.bin'));
  return {
    ...Object.fromEntries(kept),
    PATH: folders?.join(':'),
    AGORA_DETECT_CLIS: 'false',
    // Every install here is of packages that the checkout's own install has just cached.
    npm_config_prefer_offline: 'true',
  };
}
