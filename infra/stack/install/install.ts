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
import { messageOf } from '../errors.ts';
import { waitForLock } from '../process/lock.js';
import type { Settings } from '../settings.ts';
import { condaInstallers } from './conda.ts';
import { debianInstallers } from './debian.ts';
import { type Installer, stepRunner } from './installer.ts';
import { checkToolsFolder, openToolsFolder, type ServerInfo } from './tools-folder.ts';

const PROGRESS_EVERY_MS = 10_000;

export interface InstallOptions {
  settings: Settings;
  signal?: AbortSignal;
  onProgress(message: string): void;
}

export interface PackageSpec {
  /** The name of the install's folder in AGORA_TOOLS. */
  installName: string;
  condaSpec: string;
  debianPackage?: string;
}

export interface Binary {
  path: string;
  version: string;
}

export interface Order {
  server: ServerInfo;
  requirement: PackageSpec;
  /** Throws unless the folder holds executables that will do. */
  verify(binFolder: string): Promise<Binary>;
}

export function installedBinFolder(tools: string, { installName }: PackageSpec): string {
  return join(tools, installName, 'bin');
}

/** The ways to install it, best first. Throws if there is none. */
export function installersFor(
  server: ServerInfo,
  { condaSpec, debianPackage }: PackageSpec,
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

  const onWait = (): void => options.onProgress(`Waiting for another install into ${tools}...`);
  const lock = await waitForLock(join(tools, 'lock'), onWait, options.signal);
  if (!lock) throw new Error(`Another install into ${tools} has not finished. Stop it, and try again.`);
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
    let seconds = 0;
    const ticker = setInterval(() => {
      seconds += PROGRESS_EVERY_MS / 1000;
      onProgress(`  still installing (${seconds} s)`);
    }, PROGRESS_EVERY_MS);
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
