/** Behind `npm run test:clis`: fetches all that the tests need, then runs them with no network but loopback. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { npmStep } from '../../local/bootstrap/checkout.js';
import { install, isInstalled } from '../../local/bootstrap/install.js';
import { testOffline } from '../../local/bootstrap/offline.js';

async function installClis() {
  const folder = import.meta.dirname;
  const lockfile = readFileSync(join(folder, 'package-lock.json'), 'utf8');
  const stamp = join(folder, 'node_modules/.installed-from');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lockfile) return;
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

if (!isInstalled()) await install();
await installClis();
await testOffline({
  config: 'vitest.clis.config.ts',
  without: ['mongodb'],
  otherwise: 'The CLIs get dummy keys and a proxy that refuses everything.',
});
