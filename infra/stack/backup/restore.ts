/**
 * A restore never destroys existing data. Servers in AGORA_HOME are restored into a draft folder, which then replaces
 * their folders. The user's own servers are first saved to an archive, and rolled back from it on failure.
 */
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { parseEnv, serviceConfigSchema } from '../../kit/config.ts';
import { packageVersion } from '../../kit/package-root.ts';
import { takeHome } from '../down.ts';
import { messageOf } from '../errors.ts';
import { OWNER_ONLY_FOLDER } from '../files.ts';
import { serverFolder } from '../home.ts';
import { commitRestore, draftFolder } from '../restored.ts';
import { accessFile, readAccess } from '../servers/access.ts';
import { SERVERS } from '../servers/index.ts';
import { isAtLeast, type Server, type ServerName } from '../servers/server.ts';
import { readArchive } from './archive.ts';
import { type Contents, saveStores } from './backup.ts';
import { type BackupContext, givenUrls, withServers } from './servers.ts';
import {
  aboutSchema,
  clear,
  load,
  presentReplicas,
  SERVER_OF,
  type Stores,
  storesWithData,
  unknownNameIn,
  withStores,
} from './stores.ts';

const replicasSchema = serviceConfigSchema.pick({ AGORA_STREAM_REPLICAS: true });

/** What `agora restore --json` prints. */
export interface RestoreReport extends Contents {
  /** The folder, or archive, that holds what was replaced. */
  replaced: string[];
}

/** Checks that the archive is intact and that this release can restore it, and describes it. Changes nothing. */
export async function verify(file: string): Promise<Contents> {
  const held = new Set<ServerName>();
  let unknown: string | undefined;
  const head = await readArchive(file, async (section) => {
    const about = aboutSchema.safeParse(section.about).data;
    unknown ??= about ? unknownNameIn(about) : section.path;
    if (about) held.add(SERVER_OF[about.kind]);
  });
  if (unknown || !isAtLeast(packageVersion, head.agora)) {
    const sign = unknown ? `, which knows nothing of ${unknown}` : '';
    throw new Error(
      `${file} was written by Agora ${head.agora}, a later release than this ${packageVersion}${sign}. Upgrade Agora.`,
    );
  }
  return { file, ...head, stores: SERVERS.map(({ name }) => name).filter((name) => held.has(name)) };
}

export async function restore(
  { file, replace }: { file: string; replace: boolean },
  context: BackupContext,
): Promise<RestoreReport> {
  const { settings } = context;
  const contents = await verify(file);
  const given = givenUrls(settings);
  const local = SERVERS.filter(({ name }) => !given[name]);
  const lock = local.length > 0 ? await takeHome(settings.home) : { release: (): void => {} };
  if (!lock) throw new Error(`Agora is running on ${settings.home}. Stop it with \`agora down\` first.`);
  try {
    const replaced = await withStores(given, settings.env, (outside) =>
      replaceAll(contents, outside, local, replace, context),
    );
    return { ...contents, replaced };
  } finally {
    lock.release();
  }
}

/** Throws if services run, or if data exists without `replace`. Returns whether the user's own servers hold data. */
async function checkTarget(
  outside: Stores,
  local: readonly Server[],
  replace: boolean,
  home: string,
): Promise<boolean> {
  const running = (await outside.nats?.runningServices()) ?? [];
  if (running.length > 0) {
    throw new Error(
      `Agora is running on the NATS at NATS_URL (${running.join(', ')}). Stop every service first.`,
    );
  }
  const used = await storesWithData(outside);
  const places = [
    ...(local.some(({ name }) => readAccess(serverFolder(home, name))) ? [home] : []),
    ...SERVERS.filter(({ name }) => used.includes(name)).map(
      ({ urlVariable }) => `the server at ${urlVariable}`,
    ),
  ];
  if (places.length > 0 && !replace) {
    throw new Error(
      `There is data in ${places.join(' and ')}. Pass --replace to keep a copy of it, and restore in its place.`,
    );
  }
  return used.length > 0;
}

async function replaceAll(
  { file, stores: held }: Contents,
  outside: Stores,
  local: readonly Server[],
  replace: boolean,
  context: BackupContext,
): Promise<string[]> {
  const { settings, terminal, signal } = context;
  const hasOutsideData = await checkTarget(outside, local, replace, settings.home);
  const formerReplicas = await presentReplicas(outside);
  const replicas = parseEnv(replicasSchema, settings.env).AGORA_STREAM_REPLICAS ?? formerReplicas;
  outside.nats?.checkReplicas(replicas);
  const stamp = new Date().toISOString().replace(/[-:]/g, '');
  const saved = hasOutsideData ? (await saveStores(outside, `${file}.replaced-${stamp}`, signal)).file : null;
  if (saved) terminal.say(`Saved what the servers hold now to ${saved}`);

  const draft = draftFolder(settings.home);
  try {
    const filled = local.filter(({ name }) => held.includes(name));
    if (local.length > 0) openDraft(settings.home, filled);
    await withServers(filled, draft, context, (urls) =>
      withStores(urls, settings.env, (stores) => fill(stores, file, replicas, signal)),
    );
    await fillOrPutBack(outside, { file, replicas }, { file: saved, replicas: formerReplicas }, signal);
  } catch (error) {
    if (local.length > 0) rmSync(draft, { recursive: true, force: true });
    throw error;
  }
  const folder = local.length > 0 ? commitRestore(settings.home, local, stamp) : null;
  return [folder, saved].filter((path) => path !== null);
}

/** Creates the folder to restore into, with the home's ports and passwords, which outside programs may rely on. */
function openDraft(home: string, servers: readonly Server[]): void {
  const draft = draftFolder(home);
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: OWNER_ONLY_FOLDER });
  for (const { name } of servers.filter((server) => readAccess(serverFolder(home, server.name)))) {
    mkdirSync(serverFolder(draft, name), { mode: OWNER_ONLY_FOLDER });
    copyFileSync(accessFile(serverFolder(home, name)), accessFile(serverFolder(draft, name)));
  }
}

async function fillOrPutBack(
  outside: Stores,
  wanted: { file: string; replicas: number },
  former: { file: string | null; replicas: number },
  signal: AbortSignal,
): Promise<void> {
  try {
    await fill(outside, wanted.file, wanted.replicas, signal);
  } catch (error) {
    const outcome = await (former.file ? fill(outside, former.file, former.replicas) : clear(outside)).then(
      () => 'The servers hold what they held before.',
      () =>
        `The servers are half filled: start no service until a restore with --replace has succeeded.${former.file ? ` What they held is in ${former.file}.` : ''}`,
    );
    throw new Error(`The restore failed: ${messageOf(error)}\n${outcome}`);
  }
}

async function fill(stores: Stores, file: string, replicas: number, signal?: AbortSignal): Promise<void> {
  if (!Object.values(stores).some(Boolean)) return;
  stores.nats?.checkReplicas(replicas);
  await clear(stores);
  await readArchive(file, async ({ chunks, ...section }) => {
    async function* untilStopped(): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunks) {
        signal?.throwIfAborted();
        yield chunk;
      }
    }
    await load(stores, { ...section, chunks: untilStopped() }, replicas);
  });
}
