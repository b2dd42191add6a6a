/**
 * Postgres's data on disk. Postgres refuses to run as root, so under root it runs as `nobody`, who may be unable to
 * reach the data by its path: root's home is closed to others. Rather than loosen the parent folders' permissions, we
 * pass the data folder as an open file descriptor, which Postgres reaches through /proc/self/fd.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chownSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { indent } from '../errors.ts';
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER, readIfPresent } from '../files.ts';
import { runsAsRoot } from '../settings.ts';

const NOBODY = 65_534;
const INITDB_TIMEOUT_MS = 120_000;

export const POSTGRES_USER = runsAsRoot ? { uid: NOBODY, gid: NOBODY } : undefined;

export interface Cluster {
  /** The path by which the Postgres process reaches the data folder. */
  dataPath: string;
  /** The open data folder, which Postgres must be given as file descriptor 3. Only set under root. */
  fd: number | undefined;
}

interface Creation {
  initdb: string;
  password: string;
  env: NodeJS.ProcessEnv;
}

/** The major version that made the data in this folder, and the only one that can open it. */
export function clusterMajor(folder: string): string | null {
  return readIfPresent(join(folder, 'cluster/data/PG_VERSION'))?.trim() ?? null;
}

/** Creates the cluster if there is none. No Postgres may be running on it. */
export async function openCluster(folder: string, creation: Creation): Promise<Cluster> {
  const root = join(folder, 'cluster');
  mkdirSync(root, { recursive: true, mode: OWNER_ONLY_FOLDER });
  const fd = POSTGRES_USER && (await openForNobody(root));
  const visibleRoot = fd === undefined ? root : '/proc/self/fd/3';

  if (clusterMajor(folder) === null) await createCluster(root, visibleRoot, fd, creation);
  // After a crash or a reboot the pid file may name an unrelated process, and Postgres would refuse to start.
  rmSync(join(root, 'data/postmaster.pid'), { force: true });
  return { dataPath: join(visibleRoot, 'data'), fd };
}

async function openForNobody(root: string): Promise<number> {
  if (process.platform !== 'linux') {
    throw new Error('PostgreSQL refuses to run as root. Run Agora as an ordinary user, or set DATABASE_URL.');
  }
  if (statSync(root).uid !== NOBODY) await execa('chown', ['-R', `${NOBODY}:${NOBODY}`, root]);
  return openSync(root, 'r');
}

/** Creates the cluster in a draft folder and renames it, so that an interrupted initdb leaves no half-made cluster. */
async function createCluster(
  root: string,
  visibleRoot: string,
  fd: number | undefined,
  { initdb, password, env }: Creation,
): Promise<void> {
  for (const name of readdirSync(root)) {
    if (name.startsWith('draft-')) rmSync(join(root, name), { recursive: true, force: true, maxRetries: 3 });
  }
  // The initdb of a killed run may still be writing, so each run uses its own file names.
  const draft = `draft-${process.pid}`;
  const passwordFile = join(root, `${draft}.password`);
  writeFileSync(passwordFile, password, { mode: OWNER_ONLY_FILE, flag: 'wx' });
  if (POSTGRES_USER) chownSync(passwordFile, NOBODY, NOBODY);

  const args = [
    `--pgdata=${join(visibleRoot, draft)}`,
    `--pwfile=${join(visibleRoot, `${draft}.password`)}`,
    '--username=agora',
    '--auth=scram-sha-256',
    '--encoding=UTF8',
    '--locale=C',
  ];
  try {
    const child = spawn(initdb, args, {
      cwd: '/',
      env,
      ...POSTGRES_USER,
      stdio: ['ignore', 'ignore', 'pipe', fd ?? 'ignore'],
      timeout: INITDB_TIMEOUT_MS,
    });
    const [[code], complaints] = await Promise.all([
      once(child, 'close'),
      child.stderr ? text(child.stderr) : '',
    ]);
    if (code !== 0)
      throw new Error(`PostgreSQL could not create its data in ${root}:\n${indent(complaints.trim())}`);
    renameSync(join(root, draft), join(root, 'data'));
  } finally {
    rmSync(passwordFile, { force: true });
    rmSync(join(root, draft), { recursive: true, force: true });
  }
}
