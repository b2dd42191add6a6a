/**
 * Agora's own installs, under AGORA_TOOLS.
 *
 * A conda environment cannot be moved, so each attempt gets a folder of its own, and a `bin` link is made
 * only once the result has been seen to run. An interrupted attempt is thus never used, and the next one
 * sweeps it away. A lock keeps concurrent starts from fetching the same thing twice.
 */
import { randomUUID } from 'node:crypto';
import { mkdir, rm, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../errors.ts';
import { type Lock, tryLock } from '../process/lock.ts';
import type { Binary, Requirement, Server } from '../servers/server.ts';
import type { Settings } from '../settings.ts';
import { condaInstallers } from './conda.ts';
import { debianInstallers } from './debian.ts';
import { type Installer, stepRunner } from './installer.ts';
import { checkToolsFolder, openToolsFolder } from './tools-folder.ts';

const LOCK_POLL_MS = 200;
const LOCK_WAIT_MS = 30 * 60_000;
const PROGRESS_EVERY_MS = 10_000;

export interface InstallOptions {
  settings: Settings;
  signal?: AbortSignal;
  onProgress(message: string): void;
}

export interface Order {
  server: Pick<Server, 'title' | 'user'>;
  requirement: Pick<Requirement, 'installName' | 'condaSpec' | 'debianPackage'>;
  /** Throws unless the folder holds executables that will do. */
  verify(binFolder: string): Promise<Binary>;
}

export function installedBinFolder(tools: string, { installName }: Order['requirement']): string {
  return join(tools, installName, 'bin');
}

/** The ways to install it, best first. Throws if there is none. */
export function installersFor(
  server: Order['server'],
  { condaSpec, debianPackage }: Order['requirement'],
  { tools, env }: Settings,
): Installer[] {
  const installers = [
    ...condaInstallers(condaSpec, env),
    ...(debianPackage ? debianInstallers(debianPackage, env) : []),
  ];
  if (installers.length === 0) {
    throw new Error(
      'There is nothing to install it with. Install micromamba, conda or pixi, and Agora will fetch it.',
    );
  }
  checkToolsFolder(tools, server);
  return installers;
}

export async function install(order: Order, options: InstallOptions): Promise<Binary> {
  const { tools } = options.settings;
  const installers = installersFor(order.server, order.requirement, options.settings);
  openToolsFolder(tools, order.server);

  const lock = await awaitLock(options);
  try {
    // Whoever held the lock may have installed the very same.
    const present = await order.verify(installedBinFolder(tools, order.requirement)).catch(() => null);
    return present ?? (await tryEach(installers, order, options));
  } finally {
    lock.release();
  }
}

async function tryEach(installers: Installer[], order: Order, options: InstallOptions): Promise<Binary> {
  const { settings, signal, onProgress } = options;
  const link = installedBinFolder(settings.tools, order.requirement);
  const slot = dirname(link);
  const sweep = (): Promise<void> => rm(slot, { recursive: true, force: true, maxRetries: 3 });
  const failures: string[] = [];

  await sweep();
  for (const { name, installInto } of installers) {
    onProgress(`Installing ${order.server.title} into ${slot} with ${name}...`);
    const ticker = reportElapsed(onProgress);
    try {
      await mkdir(slot);
      const bin = await installInto(join(slot, randomUUID().slice(0, 8)), stepRunner(settings.env, signal));
      await order.verify(bin);
      await symlink(relative(slot, bin), link);
      return await order.verify(link);
    } catch (error) {
      await sweep();
      signal?.throwIfAborted();
      onProgress(`  ${name} could not provide it`);
      failures.push(`Installing with ${name} failed: ${messageOf(error)}`);
    } finally {
      clearInterval(ticker);
    }
  }
  throw new Error(failures.join('\n'));
}

async function awaitLock({ settings, signal, onProgress }: InstallOptions): Promise<Lock> {
  for (let waitedMs = 0; waitedMs < LOCK_WAIT_MS; waitedMs += LOCK_POLL_MS) {
    const lock = tryLock(join(settings.tools, 'lock'));
    if (lock) return lock;
    if (waitedMs === 0) onProgress(`Waiting for another install into ${settings.tools}...`);
    await delay(LOCK_POLL_MS, undefined, { signal });
  }
  throw new Error(`Another install into ${settings.tools} has not finished. Stop it, and try again.`);
}

function reportElapsed(onProgress: InstallOptions['onProgress']): NodeJS.Timeout {
  let elapsedMs = 0;
  return setInterval(() => {
    elapsedMs += PROGRESS_EVERY_MS;
    onProgress(`  still installing (${elapsedMs / 1000} s)`);
  }, PROGRESS_EVERY_MS);
}
