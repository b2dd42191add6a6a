import { npmStep, readIfPresent } from './checkout.js';

const NPM_INSTALL = [
  'install',
  '--no-save',
  // The build needs these, whatever NODE_ENV or an enclosing `npm install --global` or `npm pack` says.
  '--include=dev',
  '--global=false',
  '--dry-run=false',
  // No dependency needs its script, and our own `prepare` would wait for the lock that we hold.
  '--ignore-scripts',
  '--no-audit',
  '--no-fund',
];

/** Compares the lockfile with the record that npm writes last, so an install by hand counts and half a one does not. */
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
