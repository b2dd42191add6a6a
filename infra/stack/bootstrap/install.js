import { npmStep, readIfPresent } from './checkout.js';

const NPM_INSTALL = [
  'install',
  '--no-save',
  // The next three flags override NODE_ENV and an enclosing `npm install --global` or `npm pack`.
  '--include=dev',
  '--global=false',
  '--dry-run=false',
  // No dependency needs its install script, and Agora's `prepare` would wait for the lock that this process holds.
  '--ignore-scripts',
  '--no-audit',
  '--no-fund',
];

/** Whether the packages match package-lock.json. It reads the file that npm writes last, so a partial install fails. */
export function isInstalled() {
  const installed = packagesIn('node_modules/.package-lock.json');
  if (!installed) return false;
  return Object.entries(packagesIn('package-lock.json') ?? {}).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

export function install() {
  return npmStep('Installing packages', NPM_INSTALL);
}

function packagesIn(lockfile) {
  const text = readIfPresent(lockfile);
  return text && JSON.parse(text).packages;
}
