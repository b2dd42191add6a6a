import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '#contracts';
import { serverEnv } from '../environment.ts';
import { OWNER_ONLY_FILE, readIfPresent } from '../files.ts';
import type { LogLine } from '../logs/log-line.ts';
import { LOOPBACK } from '../ports.ts';
import { loadOrCreateAccess } from './access.ts';
import { type PreparedServer, programBase, type Requirement, type Server, versionRule } from './server.ts';

const OLDEST_SERIES = '7.0';
const INSTALLED_SERIES = '8.0';
const REPLICA_SET = 'agora';
/** Small sizes for MongoDB's cache and oplog. By default they take half of the memory and 5% of the disk. */
const CACHE_GB = 0.25;
const OPLOG_MB = 1024;
/** A coordinator that freezes inside a transaction blocks writes to that mission for at most this long. */
const MAX_TRANSACTION_SECONDS = 10;
/** How long MongoDB may take to start. It is less than for other servers, because the stack can run without it. */
const READY_WITHIN_MS = 45_000;

/** Records which MongoDB release series wrote the data, because another series may refuse to open it. */
const seriesFile = (folder: string): string => join(folder, 'series');

export const mongodb: Server = {
  name: 'mongodb',
  title: 'MongoDB',
  urlVariable: 'MONGODB_URL',
  optional: true,
  executable: 'mongod',

  requirement(folder): Requirement {
    const series = readIfPresent(seriesFile(folder))?.trim();
    return {
      ...versionRule(OLDEST_SERIES, series, folder),
      installName: `mongodb-${series || INSTALLED_SERIES}`,
      condaSpec: `mongodb=${series || INSTALLED_SERIES}`,
    };
  },

  async prepare(binary, folder, settings): Promise<PreparedServer> {
    const { port, passwords } = await loadOrCreateAccess(folder, ['agora', 'replicaSet'], settings.port);
    const data = join(folder, 'data');
    const keyFile = join(folder, 'replica-set.key');
    mkdirSync(data, { recursive: true });
    writeFileSync(keyFile, passwords.replicaSet, { mode: OWNER_ONLY_FILE });

    const host = `${LOOPBACK}:${port}`;
    const login = { username: 'agora', password: passwords.agora, source: 'admin' };
    return {
      url: mongodb.urlOf({ port, passwords }),
      program: {
        ...programBase(mongodb, binary, 'SIGTERM'),
        args: [
          `--dbpath=${data}`,
          `--bind_ip=${LOOPBACK}`,
          `--port=${port}`,
          '--nounixsocket',
          `--replSet=${REPLICA_SET}`,
          `--keyFile=${keyFile}`,
          // Otherwise anyone on this machine could create the first user.
          '--setParameter=enableLocalhostAuthBypass=false',
          `--wiredTigerCacheSizeGB=${CACHE_GB}`,
          `--oplogSize=${OPLOG_MB}`,
          // Shut down at once: the replica set has no other member that could become primary.
          '--setParameter=shutdownTimeoutMillisForSignaledShutdown=0',
          `--setParameter=transactionLifetimeLimitSeconds=${MAX_TRANSACTION_SECONDS}`,
          '--quiet',
        ],
        cwd: folder,
        env: serverEnv(settings.env),
        async probe(): Promise<void> {
          // The driver is slow to load, and mongod can start meanwhile.
          const { formReplicaSet } = await import('./mongodb-replica-set.ts');
          await formReplicaSet(REPLICA_SET, host, login, passwords.replicaSet);
          writeFileSync(seriesFile(folder), binary.version.split('.', 2).join('.'));
        },
        readyWithinMs: READY_WITHIN_MS,
        parseLine,
      },
    };
  },

  urlOf: ({ port, passwords }) =>
    `mongodb://agora:${passwords.agora}@${LOOPBACK}:${port}/agora?authSource=admin&directConnection=true`,

  checkGiven: async (url) => (await import('./mongodb-replica-set.ts')).checkReplicaSet(url),

  addresses: (url) => ({ mongodbUrl: url }),
};

const logSchema = z.object({ s: z.string(), msg: z.string(), attr: z.unknown().optional() });

/** MongoDB's warnings are advice on tuning a production host, so they are logged as info. */
function parseLine(line: string): LogLine {
  const record = parseJson(line, logSchema);
  if (!record) return { level: 'error', text: line };
  const text = record.attr ? `${record.msg} ${JSON.stringify(record.attr)}` : record.msg;
  return { level: record.s === 'E' || record.s === 'F' ? 'error' : 'info', text };
}
