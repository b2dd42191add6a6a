/** Behind `npm start`, `npm test` and the like: brings a checkout up to date, then runs the command. */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, discardBuild, isBuilt } from './build.js';
import { BootstrapError, readIfPresent, root } from './checkout.js';
import { install, isInstalled } from './install.js';
import { withLock } from './lock.js';

const COMMANDS = {
  async agora(args) {
    await bringUpToDate();
    await become('dist/infra/cli/main.js', args);
  },

  async vitest(args) {
    await bringUpToDate();
    process.env.NODE_ENV = 'test';
    await become('node_modules/vitest/vitest.mjs', args);
  },

  async bench(args) {
    await bringUpToDate();
    await become('dist/infra/dev/bench/main.js', args);
  },

  async chaos(args) {
    await bringUpToDate();
    await become('dist/infra/dev/chaos/main.js', args);
  },

  async reference(args) {
    await bringUpToDate();
    await become('dist/infra/dev/reference/main.js', args);
  },

  async book(args) {
    await bringUpToDate();
    await become('dist/services/analyst/book/main.js', args);
  },

  /** npm runs this after a plain install, before packing, and when it installs Agora from git. */
  async prepare() {
    const isPacking = ['pack', 'publish'].includes(process.env.npm_command);
    // npm sets this for `--omit=dev`, which asks for no build tools.
    if (!isPacking && process.env.NODE_ENV === 'production' && !isInstalled()) return;
    if (isPacking) discardBuild();
    await bringUpToDate();
  },
};

async function bringUpToDate() {
  if (isInstalled() && isBuilt()) return;
  await withLock(async () => {
    if (!isInstalled()) await install();
    if (!isBuilt()) await build();
  });
}

/** Runs a program in this very process, so that signals, the terminal and the exit code are its own. */
async function become(script, args) {
  const path = join(root, script);
  process.argv = [process.execPath, path, ...args];
  await import(pathToFileURL(path));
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
  await COMMANDS[command](args);
} catch (error) {
  if (!(error instanceof BootstrapError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
