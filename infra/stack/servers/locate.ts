import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { serverEnv } from '../environment.ts';
import { indent, messageOf } from '../errors.ts';
import { type InstallOptions, install, installedBinFolder } from '../install/install.ts';
import type { Settings } from '../settings.ts';
import type { Binary, Requirement, Server } from './server.ts';

const VERSION_TIMEOUT_MS = 20_000;

export interface Search {
  binary: Binary | null;
  /** For each executable that was found and rejected, the reason. */
  passedOver: string[];
}

/** Finds a suitable executable of the server: first on PATH, then among Agora's own installs. */
export async function findBinary(
  server: Server,
  requirement: Requirement,
  settings: Settings,
): Promise<Search> {
  const search = (path: string): Promise<readonly string[] | null> =>
    which(server.executable, { path, all: true, nothrow: true });
  const onPath = settings.env.PATH ? await search(settings.env.PATH) : null;
  const installed = await search(installedBinFolder(settings.tools, requirement));

  const passedOver: string[] = [];
  for (const path of new Set([...(onPath ?? []), ...(installed ?? [])])) {
    try {
      return { binary: await examine(path, server, requirement, settings), passedOver };
    } catch (error) {
      passedOver.push(messageOf(error));
    }
  }
  return { binary: null, passedOver };
}

/** Returns a binary that can open the data in `folder`, and installs one if none is found. */
export async function provideBinary(
  server: Server,
  folder: string,
  options: InstallOptions,
): Promise<Binary> {
  const { settings } = options;
  const requirement = server.requirement(folder);
  const { binary, passedOver } = await findBinary(server, requirement, settings);
  if (binary) return binary;

  const verify = (bin: string): Promise<Binary> =>
    examine(join(bin, server.executable), server, requirement, settings);
  try {
    return await install({ ...options, server, requirement, verify });
  } catch (error) {
    options.signal?.throwIfAborted();
    throw new Error(explainMissing(server, requirement, [...passedOver, messageOf(error)]));
  }
}

export function explainMissing(server: Server, requirement: Requirement, reasons: string[]): string {
  const otherWays = [
    `put a suitable ${server.executable} on PATH`,
    `set ${server.urlVariable} to a running server`,
    ...(server.name === 'nats' ? [] : [`pass --without ${server.name}`]),
  ];
  return [
    `Agora needs ${server.title} ${requirement.description}.`,
    indent(reasons.join('\n')),
    `You can also ${otherWays.join(', or ')}.`,
  ].join('\n');
}

/** Throws unless the executable and its companions run as the server's user, and the version is accepted. */
async function examine(
  found: string,
  server: Server,
  requirement: Requirement,
  settings: Settings,
): Promise<Binary> {
  // Follow symlinks only to find companions. A version manager's shim stops working if called by another name.
  const path = server.companions ? await realpath(found) : found;
  const companions = (server.companions ?? []).map((name) => join(dirname(path), name));
  const [version = ''] = await Promise.all(
    [path, ...companions].map((each) => versionOf(each, server, settings)),
  );
  if (!requirement.accepts(version)) throw new Error(`${found} is version ${version}.`);
  return { path, version };
}

async function versionOf(path: string, { user }: Server, { env }: Settings): Promise<string> {
  const { stdout, code } = await execa(path, ['--version'], {
    ...user,
    cwd: '/',
    env: serverEnv(env),
    extendEnv: false,
    stdin: 'ignore',
    timeout: VERSION_TIMEOUT_MS,
    reject: false,
  });
  const version = /\d+(\.\d+)+/.exec(stdout ?? '')?.[0];
  if (version) return version;
  if (code === 'ENOENT') throw new Error(`${path} is missing.`);
  throw new Error(
    code === 'EACCES' && user ? `${path} is out of reach for the user nobody.` : `${path} does not run.`,
  );
}
