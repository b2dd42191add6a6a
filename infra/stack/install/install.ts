/**
 * Installs servers under AGORA_TOOLS. A conda environment cannot be moved, so each attempt gets its own folder, and a
 * `bin` link to it is made only once the server's executable has run. So an interrupted attempt is never used, and the
 * next one deletes it. A lock keeps concurrent starts from fetching the same server twice.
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

export interface InstallRequest extends InstallOptions {
  server: ServerInfo;
  requirement: PackageSpec;
  /** Throws unless the folder holds suitable executables. */
  verify(binFolder: string): Promise<Binary>;
}

export function installedBinFolder(tools: string, { installName }: PackageSpec): string {
  return join(tools, installName, 'bin');
}

/** The installers that can provide the server, best first. Throws if there is none. */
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

export async function install(request: InstallRequest): Promise<Binary> {
  const { server, requirement, settings, signal, onProgress } = request;
  const { tools } = settings;
  const installers = installersFor(server, requirement, settings);
  openToolsFolder(tools, server);

  const onWait = (): void => onProgress(`Waiting for another install into ${tools}...`);
  const lock = await waitForLock(join(tools, 'lock'), onWait, signal);
  if (!lock) throw new Error(`Another install into ${tools} has not finished. Stop it, and try again.`);
  try {
    // The process that held the lock may just have installed the same server.
    const present = await request.verify(installedBinFolder(tools, requirement)).catch(() => null);
    return present ?? (await tryEach(installers, request));
  } finally {
    lock.release();
  }
}

async function tryEach(installers: Installer[], request: InstallRequest): Promise<Binary> {
  const { settings, signal, onProgress } = request;
  const link = installedBinFolder(settings.tools, request.requirement);
  const folder = dirname(link);
  const removeFolder = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  const failures: string[] = [];

  await removeFolder();
  for (const { name, installInto } of installers) {
    onProgress(`Installing ${request.server.title} into ${folder} with ${name}...`);
    let seconds = 0;
    const ticker = setInterval(() => {
      seconds += PROGRESS_EVERY_MS / 1000;
      onProgress(`  still installing (${seconds} s)`);
    }, PROGRESS_EVERY_MS);
    try {
      await mkdir(folder);
      const bin = await installInto(join(folder, randomUUID().slice(0, 8)), stepRunner(settings.env, signal));
      await request.verify(bin);
      await symlink(relative(folder, bin), link);
      return await request.verify(link);
    } catch (error) {
      await removeFolder();
      signal?.throwIfAborted();
      onProgress(`  ${name} could not provide it`);
      failures.push(`Installing with ${name} failed: ${messageOf(error)}`);
    } finally {
      clearInterval(ticker);
    }
  }
  throw new Error(failures.join('\n'));
}
