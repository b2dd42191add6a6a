/** Real servers for tests: in containers where a Docker engine answers, and otherwise as `agora up` runs them. */
import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { inject } from 'vitest';
import { nats } from '../../stack/servers/nats.ts';
import { dockerAnswers, startNatsContainer } from './containers.ts';
import { startLocalServer } from './local-server.ts';
import { scratchFolder } from './run.ts';

export interface TestNats {
  serviceUrl: string;
  outsideUrl: string;
  /** Kills NATS with SIGKILL, and resolves once it is gone. */
  kill(): Promise<void>;
  /** Starts NATS again on the same port and data, stopping it first if it runs. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

export interface TestDatabase {
  url: string;
  drop(): Promise<void>;
}

/** An empty NATS of the caller's own, with Agora's configuration. */
export async function startNats(): Promise<TestNats> {
  const { url, publicUrl, ...controls } = (await dockerAnswers())
    ? await startNatsContainer()
    : await startLocalServer(nats, scratchFolder('nats'));
  if (!publicUrl) throw new Error('NATS was started without its outside login.');
  return { serviceUrl: url, outsideUrl: publicUrl, ...controls };
}

/** An empty database on the one Postgres that the whole run shares. */
export async function createDatabase(): Promise<TestDatabase> {
  const answer = await sharedUrl('postgres');
  const name = newDatabaseName();
  await execute(answer, `CREATE DATABASE ${name}`);
  return {
    url: new URL(`/${name}`, answer).href,
    drop: () => execute(answer, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`),
  };
}

/** The URL of an empty database on the one MongoDB that the whole run shares. It goes when the run ends. */
export async function createMongoDatabase(): Promise<string> {
  return Object.assign(new URL(await sharedUrl('mongodb')), { pathname: newDatabaseName() }).href;
}

function newDatabaseName(): string {
  return `test_${randomUUID().replaceAll('-', '')}`;
}

async function sharedUrl(server: 'postgres' | 'mongodb'): Promise<string> {
  const response = await fetch(`${inject('run').serverBroker}/${server}`);
  const answer = await response.text();
  if (!response.ok) throw new Error(answer);
  return answer;
}

async function execute(url: string, statement: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    await client.query(statement);
  } finally {
    await client.end();
  }
}
