/** Behind `npm run test:clis`: fetches all that the tests need, then runs them with no network but loopback. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { npmStep, root } from '../../local/bootstrap/checkout.js';
import { install, isInstalled } from '../../local/bootstrap/install.js';

const VITEST = [
  process.execPath,
  'node_modules/vitest/vitest.mjs',
  'run',
  '--config',
  'vitest.clis.config.ts',
];
const LOOPBACK_UP = ['sh', '-c', 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', 'sh'];

/** Ways into a network namespace, as prefixes of a command. */
const NAMESPACES = [
  ['unshare', '--net', ...LOOPBACK_UP],
  // A plain user keeps their own id, as Postgres refuses 0, and their new powers only until loopback is up.
  [
    ...['unshare', '--net', '--map-current-user', '--keep-caps', ...LOOPBACK_UP],
    ...['setpriv', '--inh-caps=-all', '--ambient-caps=-all'],
  ],
];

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

async function installServers() {
  const { planStack } = await import('../../../dist/infra/local/plan.js');
  const { provideBinary } = await import('../../../dist/infra/local/servers/locate.js');
  const { readSettings } = await import('../../../dist/infra/local/settings.js');
  const options = { settings: readSettings(process.env), onProgress: console.error };
  for (const server of planStack({ runners: 1, without: ['mongodb'] }).servers) {
    // A folder with no data in it, since data would tie the server to the version that wrote it.
    await provideBinary(server, import.meta.dirname, options);
  }
}

function run([program, ...args], stdio) {
  return spawnSync(program, args, { cwd: root, stdio }).status ?? 1;
}

if (!isInstalled()) await install();
await installClis();
await npmStep('Building', ['run', '--silent', 'build:server']);
await installServers();

const namespace = NAMESPACES.find((prefix) => run([...prefix, 'true'], 'ignore') === 0);
console.error(
  namespace
    ? 'Running with no network but loopback.'
    : 'This system allows no network namespace. The CLIs get dummy keys and a proxy that refuses everything.',
);
process.exitCode = run([...(namespace ?? []), ...VITEST, ...process.argv.slice(2)], 'inherit');
