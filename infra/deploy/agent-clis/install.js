/** The checkout's own copy of the agent CLIs, which only their tests use. */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { npmStep } from '../../stack/bootstrap/checkout.js';

const folder = import.meta.dirname;
const modules = join(folder, 'node_modules');
const stamp = join(modules, '.installed-from');
const lockfile = readFileSync(join(folder, 'package-lock.json'), 'utf8');

function areInstalled() {
  return existsSync(stamp) && readFileSync(stamp, 'utf8') === lockfile;
}

export async function installClis() {
  if (areInstalled()) return;
  const flags = ['--prefix', folder, '--no-audit', '--no-fund'];
  await npmStep('Installing the agent CLIs', ['ci', '--ignore-scripts', ...flags]);
  await npmStep('Setting up claude', [
    'rebuild',
    '@anthropic-ai/claude-code',
    '--ignore-scripts=false',
    ...flags,
  ]);
  writeFileSync(stamp, lockfile);
}

/** Installs the CLIs by copying a node_modules made from the same lockfile, which is quicker than `npm ci`. */
export function adoptClis(installed) {
  if (areInstalled()) return;
  rmSync(modules, { recursive: true, force: true });
  execFileSync('cp', ['-a', installed, modules]);
  writeFileSync(stamp, lockfile);
}
