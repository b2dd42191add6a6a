import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { packageVersion } from '../../kit/package-root.ts';
import { takeHome } from '../down.ts';
import { logsFolder, serverFolder } from '../home.ts';
import { readAccess } from '../servers/access.ts';
import { SERVERS } from '../servers/index.ts';
import type { Server, ServerName } from '../servers/server.ts';
import { SERVICES } from '../services.ts';
import type { Settings } from '../settings.ts';
import { readState } from '../state.ts';
import { FORMAT, type Head, type Section, writeArchive } from './archive.ts';
import { type BackupContext, givenUrls, withServers } from './servers.ts';
import {
  type About,
  capture,
  SERVER_OF,
  type Stores,
  storesWithData,
  type Urls,
  withStores,
} from './stores.ts';

export interface BackupOptions {
  file: string;
  without: readonly ServerName[];
  overwrite: boolean;
}

/** An archive's header, its path, and the stores whose data it holds. */
export interface Contents extends Head {
  file: string;
  stores: ServerName[];
}

/** What `agora backup --json` prints. */
type BackupReport = Contents & { bytes: number };

export async function backup(options: BackupOptions, context: BackupContext): Promise<BackupReport> {
  const { settings, signal } = context;
  if (!options.overwrite && existsSync(options.file)) {
    throw new Error(`${options.file} exists. Give another name, or pass --overwrite.`);
  }
  const given = givenUrls(settings);
  for (const name of options.without) delete given[name];
  const others = SERVERS.filter(({ name }) => !given[name] && !options.without.includes(name));
  const local = others.filter(({ name }) => readAccess(serverFolder(settings.home, name)));
  const save = (urls: Urls): Promise<BackupReport> =>
    withStores({ ...given, ...urls }, settings.env, async (stores) => {
      if (!(await storesWithData(stores)).includes('nats'))
        throw new Error('Agora has stored nothing in this NATS.');
      return saveStores(stores, options.file, signal);
    });

  for (const server of others) if (!local.includes(server)) checkUnused(server, settings);
  if (local.length === 0) return save({});
  const lock = await takeHome(settings.home);
  if (!lock)
    return save(Object.fromEntries(local.map((server) => [server.name, runningUrl(server, settings)])));
  return withServers(local, settings.home, context, save).finally(lock.release);
}

export async function saveStores(stores: Stores, file: string, signal: AbortSignal): Promise<BackupReport> {
  const head = { format: FORMAT, agora: packageVersion, created_at: new Date().toISOString() };
  const held = new Set<ServerName>();
  async function* sections(): AsyncGenerator<Section<About>> {
    for await (const section of capture(stores)) {
      held.add(SERVER_OF[section.about.kind]);
      yield section;
    }
  }
  const bytes = await writeArchive(file, head, sections(), signal);
  return { file, bytes, ...head, stores: SERVERS.map(({ name }) => name).filter((name) => held.has(name)) };
}

/** Called for a server with no URL and no data in the home. Throws unless the stack appears never to have used it. */
function checkUnused(server: Server, { home, env }: Settings): void {
  if (server.name === 'nats') {
    throw new Error(
      `There is no data in ${home}. Set AGORA_HOME, or NATS_URL, DATABASE_URL and MONGODB_URL.`,
    );
  }
  const isNeeded = Object.entries(SERVICES).some(
    ([service, { needs }]) =>
      needs.includes(server.name) && existsSync(join(logsFolder(home), `${service}.log`)),
  );
  if (isNeeded || env.NATS_URL) throw notFound(server);
}

function runningUrl(server: Server, { home }: Settings): string {
  const access = readAccess(serverFolder(home, server.name));
  if (access && readState(home).parts.some(({ name }) => name === server.name)) return server.urlOf(access);
  throw notFound(
    server,
    'The running stack has not started it: stop the stack, if its data is in AGORA_HOME. ',
  );
}

function notFound({ name, title, urlVariable }: Server, why = ''): Error {
  const without = name === 'nats' ? '' : `, or pass --without ${name}`;
  return new Error(`Cannot find this stack's ${title}. ${why}Set ${urlVariable}${without}.`);
}
