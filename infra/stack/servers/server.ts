import type { Binary, PackageSpec } from '../install/install.ts';
import type { Program } from '../process/program.ts';
import type { Settings } from '../settings.ts';
import type { State } from '../state.ts';
import type { Access } from './access.ts';

export type { Binary };
export type ServerName = 'nats' | 'postgres' | 'mongodb';

export const SERVER_EXIT_MS = 10_000;
/** Recovering a large store after a crash takes a while. */
export const SERVER_READY_MS = 5 * 60_000;
export const PROBE_TIMEOUT_MS = 2_000;

/** How to find, install and run one of the servers that Agora stands on. */
export interface Server {
  name: ServerName;
  title: string;
  /** Names a server to use instead of ours, and tells the services where it is. */
  urlVariable: string;
  /** The stack runs on when an optional server cannot be had. */
  optional: boolean;
  executable: string;
  /** Programs that a whole install has beside the executable. */
  companions: string[];
  /** Who runs it, when that is not us. */
  user?: Program['user'];
  /** The versions that can open the data in this folder. */
  requirement(folder: string): Requirement;
  /** Readies the folder, picks a port, and says how to run the server there. */
  prepare(binary: Binary, folder: string, settings: Settings): Promise<PreparedServer>;
  /** The services' URL, while it runs with this port and these passwords. */
  urlOf(access: Access<'agora'>): string;
  /** Rejects, with the reason, if the server that `urlVariable` names will not do. */
  checkGiven?(url: string): Promise<void>;
  /** What `agora status` tells of it. */
  addresses(url: string | null, publicUrl?: string): Partial<State>;
}

export interface Requirement extends PackageSpec {
  /** Follows the title: "2.10.23 or newer". */
  description: string;
  accepts(version: string): boolean;
}

export interface PreparedServer {
  program: Program;
  /** For the services. */
  url: string;
  /** For people and outside programs, where they have a login of their own. */
  publicUrl?: string;
}

export function isAtLeast(version: string, floor: string): boolean {
  return version.localeCompare(floor, 'en', { numeric: true }) >= 0;
}

/** Data can be opened only by the release series that wrote it, such as 18 or 8.0. An empty folder has no series. */
export function versionRule(
  series: string | null | undefined,
  oldest: string,
  folder: string,
): Pick<Requirement, 'description' | 'accepts'> {
  return {
    description: series ? `${series} (which made the data in ${folder})` : `${oldest} or newer`,
    accepts: (version) => (series ? `${version}.`.startsWith(`${series}.`) : isAtLeast(version, oldest)),
  };
}
