/** The entry point of `npm start`, `npm test` and the like. It installs and builds if needed, then runs the command. */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { lockHolder, waitForLock } from '../process/lock.js';
import { build, discardBuild, isBuilt } from './build.js';
import { BootstrapError, readIfPresent, root } from './checkout.js';
import { install, isInstalled } from './install.js';

const LOCK = join(root, '.bootstrap-lock');

const SCRIPTS = {
  agora: 'dist/infra/cli/main.js',
  vitest: 'node_modules/vitest/vitest.mjs',
  bench: 'dist/infra/dev/bench/main.js',
  chaos: 'dist/infra/dev/chaos/main.js',
  reference: 'dist/infra/dev/reference/main.js',
  book: 'dist/services/analyst/book-generator/main.js',
  bank: 'dist/services/analyst/bank-generator/main.js',
};

/** Runs the script in this process, so that it gets the signals and the terminal, and sets the exit code. */
async function run(name, args) {
  await bringUpToDate();
  if (name === 'vitest') process.env.NODE_ENV = 'test';
  const path = join(root, SCRIPTS[name]);
  process.argv = [process.execPath, path, ...args];
  await import(pathToFileURL(path));
}

/** Installs and builds as npm's `prepare` script: after a plain install, before packing, and in an install from git. */
async function prepare() {
  const isPacking = ['pack', 'publish'].includes(process.env.npm_command);
  // npm sets NODE_ENV=production for `--omit=dev`, which means that the user wants no build tools.
  if (!isPacking && process.env.NODE_ENV === 'production' && !isInstalled()) return;
  if (isPacking) discardBuild();
  await bringUpToDate();
}

/** Installs and builds if needed, under a lock so that two commands do not write the same folders at once. */
async function bringUpToDate() {
  if (isInstalled() && isBuilt()) return;
  const onWait = () =>
    console.error(`Waiting for process ${lockHolder(LOCK)?.pid}, which is installing or building…`);
  const lock = await waitForLock(LOCK, onWait).catch((error) => {
    throw new BootstrapError(`Cannot write to ${root} (${error.code}). Use a checkout that you own.`);
  });
  if (!lock) throw new BootstrapError('Another install or build has not finished. Stop it, and try again.');
  try {
    if (!isInstalled()) await install();
    if (!isBuilt()) await build();
  } finally {
    lock.release();
  }
}

function checkNodeVersion() {
  const floor = JSON.parse(readIfPresent('package.json')).engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(floor, 'en', { numeric: true }) >= 0) return;
  throw new BootstrapError(
    `Agora needs Node ${floor} or later, and this is ${process.versions.node}. Get one from https://nodejs.org, or use \`docker compose up\`.`,
  );
}

const [command, ...args] = process.argv.slice(2);
try {
  checkNodeVersion();
  await (command === 'prepare' ? prepare() : run(command, args));
} catch (error) {
  if (!(error instanceof BootstrapError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
