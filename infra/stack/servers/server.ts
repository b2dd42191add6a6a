import type { Binary, PackageSpec } from '../install/install.ts';
import type { Program } from '../process/program.ts';
import type { Settings } from '../settings.ts';
import type { State } from '../state.ts';
import type { Access } from './access.ts';

export type { Binary };
export type ServerName = 'nats' | 'postgres' | 'mongodb';

export const SERVER_EXIT_MS = 10_000;
/** How long a server may take to start. Recovering a large store after a crash takes a while. */
const SERVER_READY_MS = 5 * 60_000;
export const PROBE_TIMEOUT_MS = 2_000;

/** How to find, install and run one of the servers that Agora needs: NATS, Postgres or MongoDB. */
export interface Server {
  name: ServerName;
  title: string;
  /** The variable that gives services the server's URL. If the user sets it, Agora starts no server of its own. */
  urlVariable: string;
  /** If an optional server cannot be installed or started, the stack runs without it. */
  optional?: boolean;
  executable: string;
  /** Other programs that must be in the executable's folder, such as Postgres's initdb. */
  companions?: string[];
  /** The system user to run the server as, if not the current one. */
  user?: Program['user'];
  /** The versions that can open the data in this folder. */
  requirement(folder: string): Requirement;
  /** Prepares the data folder, picks a port, and returns how to run the server there. */
  prepare(binary: Binary, folder: string, settings: Settings): Promise<PreparedServer>;
  /** The URL with which services connect, given the server's port and passwords. */
  urlOf(access: Access<'agora'>): string;
  /** Rejects with the reason if the user's own server at `urlVariable` is unsuitable. */
  checkGiven?(url: string): Promise<void>;
  /** The server's addresses, as `agora status` shows them. */
  addresses(url: string | null, publicUrl?: string): Partial<State>;
}

export interface Requirement extends PackageSpec {
  /** The accepted versions in words, such as "2.10.23 or newer". */
  description: string;
  accepts(version: string): boolean;
}

export interface PreparedServer {
  program: Program;
  /** The URL with the services' login. */
  url: string;
  /** The URL with the restricted login for outside programs, if the server has one. */
  publicUrl?: string;
}

export function isAtLeast(version: string, floor: string): boolean {
  return version.localeCompare(floor, 'en', { numeric: true }) >= 0;
}

/** Which versions to accept: only `series` (such as 18 or 8.0) if it wrote the data, or else `oldest` and newer. */
export function versionRule(
  oldest: string,
  series?: string | null,
  folder?: string,
): Pick<Requirement, 'description' | 'accepts'> {
  return {
    description: series ? `${series} (which made the data in ${folder})` : `${oldest} or newer`,
    accepts: (version) => (series ? `${version}.`.startsWith(`${series}.`) : isAtLeast(version, oldest)),
  };
}

/** The fields of a `Program` that every server fills in alike. `signal` is the one that stops the server cleanly. */
export function programBase(
  { name }: Server,
  binary: Binary,
  signal: Program['stop']['signal'],
): Pick<Program, 'name' | 'label' | 'command' | 'stop' | 'readyWithinMs'> {
  const stop = { stage: 'server', signal, graceMs: SERVER_EXIT_MS } as const;
  return { name, label: name, command: binary.path, stop, readyWithinMs: SERVER_READY_MS };
}
