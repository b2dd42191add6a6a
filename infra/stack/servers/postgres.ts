import { join } from 'node:path';
import pg from 'pg';
import { serverEnv } from '../environment.ts';
import type { LogLine } from '../logs/log-line.ts';
import { LOOPBACK } from '../ports.ts';
import { loadOrCreateAccess } from './access.ts';
import { clusterMajor, openCluster, POSTGRES_USER } from './postgres-cluster.ts';
import {
  PROBE_TIMEOUT_MS,
  type PreparedServer,
  programBase,
  type Requirement,
  type Server,
  versionRule,
} from './server.ts';

const OLDEST_MAJOR = '14';
const INSTALLED_MAJOR = '18';
const DATABASE = 'history';

export const postgres: Server = {
  name: 'postgres',
  title: 'PostgreSQL',
  urlVariable: 'DATABASE_URL',
  executable: 'postgres',
  companions: ['initdb'],
  user: POSTGRES_USER,

  requirement(folder): Requirement {
    const major = clusterMajor(folder);
    return {
      ...versionRule(OLDEST_MAJOR, major, folder),
      installName: `postgres-${major ?? INSTALLED_MAJOR}`,
      condaSpec: `postgresql=${major ?? INSTALLED_MAJOR}`,
    };
  },

  async prepare(binary, folder, settings): Promise<PreparedServer> {
    const { port, passwords } = await loadOrCreateAccess(folder, ['agora'], settings.port);
    const env = { ...serverEnv(settings.env), LC_ALL: 'C' };
    const cluster = await openCluster(folder, {
      initdb: join(binary.path, '../initdb'),
      password: passwords.agora,
      env,
    });
    const url = postgres.urlOf({ port, passwords });
    return {
      url,
      program: {
        // On SIGTERM, Postgres would wait for every client to disconnect.
        ...programBase(postgres, binary, 'SIGINT'),
        args: ['-D', cluster.dataPath, '-h', LOOPBACK, '-p', String(port), '-c', 'unix_socket_directories='],
        cwd: '/',
        env,
        user: POSTGRES_USER,
        fd3: cluster.fd,
        probe: () => ensureDatabase(new URL('/postgres', url).href),
        parseLine,
      },
    };
  },

  urlOf: ({ port, passwords }) => `postgres://agora:${passwords.agora}@${LOOPBACK}:${port}/${DATABASE}`,

  addresses: () => ({}),
};

async function ensureDatabase(adminUrl: string): Promise<void> {
  const client = new pg.Client({
    connectionString: adminUrl,
    ssl: false,
    connectionTimeoutMillis: PROBE_TIMEOUT_MS,
  });
  // A lost connection also fails the query in progress, so the error is handled there.
  client.on('error', () => {});
  await client.connect();
  try {
    const found = await client.query('SELECT FROM pg_database WHERE datname = $1', [DATABASE]);
    if (found.rowCount === 0) await client.query(`CREATE DATABASE ${DATABASE}`);
  } finally {
    await client.end();
  }
}

/** Postgres also logs FATAL when it only rejects one client. Such lines are not shown as errors. */
const ABOUT_ONE_CLIENT =
  /^(the database system is|terminating connection|connection to client lost|database ".*" does not exist)/;

function parseLine(line: string): LogLine {
  const [, severity, text = line] = /\[\d+\] ([A-Z]+): +(.*)$/.exec(line) ?? [];
  const unformatted = severity === undefined && !line.startsWith('\t');
  const grave = severity === 'PANIC' || (severity === 'FATAL' && !ABOUT_ONE_CLIENT.test(text));
  return { level: grave || unformatted ? 'error' : 'info', text };
}
