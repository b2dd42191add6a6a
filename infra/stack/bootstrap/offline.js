/** Runs tests with no network but loopback. */
import { spawnSync } from 'node:child_process';
import { build, isBuilt } from './build.js';
import { root } from './checkout.js';

const LOOPBACK_UP = ['sh', '-c', 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', 'sh'];

/** Command prefixes that run a command in a new network namespace. */
const NAMESPACES = [
  ['unshare', '--net', ...LOOPBACK_UP],
  // For a user other than root: keep the uid, since Postgres refuses 0, and drop capabilities once loopback is up.
  [
    ...['unshare', '--net', '--map-current-user', '--keep-caps', ...LOOPBACK_UP],
    ...['setpriv', '--inh-caps=-all', '--ambient-caps=-all'],
  ],
];

/** The prefix that gives a command no network but loopback, if this system allows one. */
export function findNamespace() {
  return NAMESPACES.find((prefix) => run([...prefix, 'true'], 'ignore') === 0);
}

/** Builds, installs the servers not in `without`, and then runs a vitest project, offline if the system allows. */
export async function testOffline({ project, without, installMore, otherwise }) {
  // Do not rebuild an up-to-date build, because another suite may be running from it.
  if (!isBuilt()) await build();
  await installServers(without, installMore);

  const namespace = findNamespace();
  console.error(
    namespace
      ? 'Running with no network but loopback.'
      : `This system allows no network namespace. ${otherwise}`,
  );
  const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--project', project];
  process.exitCode = run([...(namespace ?? []), ...vitest, ...process.argv.slice(2)], 'inherit');
}

async function installServers(without, installMore) {
  const { planStack } = await import('../../../dist/infra/stack/plan.js');
  const { provideBinary } = await import('../../../dist/infra/stack/servers/locate.js');
  const { readSettings } = await import('../../../dist/infra/stack/settings.js');
  const options = { settings: readSettings(process.env), onProgress: console.error };
  for (const server of planStack({ runners: 1, without }).servers) {
    // Pass a folder that holds no server data, so that any supported version is accepted.
    await provideBinary(server, import.meta.dirname, options);
  }
  await installMore?.(options);
}

function run([program, ...args], stdio) {
  return spawnSync(program, args, { cwd: root, stdio }).status ?? 1;
}
