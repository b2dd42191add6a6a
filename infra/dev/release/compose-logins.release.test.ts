/** AGORA_TOKEN is set and removed on the same volumes, with the real servers, health checks and services. */
import { join } from 'node:path';
import { MongoClient } from 'mongodb';
import { connect } from 'nats';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { missionCreatedSchema } from '#contracts';
import { Arena } from '#harness/arena';
import { scratchFolder } from '#harness/run';
import { freshCheckout } from './testing/checkout.ts';
import { type Compose, readCompose } from './testing/compose.ts';
import { buildImages, checkoutImage, type Image } from './testing/image-builder.ts';
import { Network } from './testing/network.ts';
import { Rehearsal } from './testing/rehearsal.ts';
import { statusOf } from './testing/visit.ts';

const STORES = ['nats', 'postgres', 'mongodb'];
const CONTAINERS = [
  ...STORES,
  'tools',
  'gateway',
  'game-engine',
  'agent-runner',
  'history',
  'squad-coordinator',
];
/** No URL could hold this one as a password. */
const TOKEN = 'a:long/secret@token';
const PUBLIC = { agora: 'agora-service', outside: 'agora-outside', postgres: 'agora-history', mongodb: '' };
type Passwords = typeof PUBLIC;
const ALL_OPEN = { agora: 'open', outside: 'open', postgres: 'open', mongodb: 'open' };
const ALL_REFUSED = {
  agora: expect.stringMatching(/authorization violation/i),
  outside: expect.stringMatching(/authorization violation/i),
  postgres: expect.stringMatching(/password authentication failed/),
  mongodb: expect.stringMatching(/requires authentication/),
};

let checkout: string;
let images: Map<string, Image>;
let rehearsal: Rehearsal;
let arena: Arena;

async function composeOf(dotEnv: Record<string, string>, names = CONTAINERS): Promise<Compose> {
  // The runner's health check must pass behind a proxy even with this.
  const settings = { AGORA_DETECT_CLIS: 'false', NODE_USE_ENV_PROXY: '1', ...dotEnv };
  const compose = await readCompose(checkout, settings, ['--profile=tools']);
  return Object.fromEntries(names.map((name) => [name, compose[name]!]));
}

async function restartWith(dotEnv: Record<string, string>, names = CONTAINERS): Promise<void> {
  await rehearsal.down();
  await rehearsal.up(await composeOf(dotEnv, names));
  if (!names.includes('gateway')) return;
  const headers = dotEnv.AGORA_TOKEN ? { authorization: `Bearer ${dotEnv.AGORA_TOKEN}` } : undefined;
  arena = new Arena(`http://${rehearsal.addressOf('gateway', 8080)}`, headers);
}

async function useNewVolumes(): Promise<void> {
  await rehearsal?.down();
  rehearsal = new Rehearsal(images, await Network.of(CONTAINERS));
}

/** What each store says to a user of the host who has these passwords. */
async function tryLogins(passwords: Passwords): Promise<Passwords> {
  const outcome = (attempt: Promise<unknown>) => attempt.then(() => 'open', String);
  const nats = (user: 'agora' | 'outside') =>
    connect({ servers: rehearsal.addressOf('nats', 4222), user, pass: passwords[user] }).then((it) =>
      it.close(),
    );
  const postgres = new pg.Client(
    `postgres://agora:${passwords.postgres}@${rehearsal.bridgeAddressOf('postgres', 5432)}/history`,
  );
  const login = passwords.mongodb && `agora:${passwords.mongodb}@`;
  const mongo = new MongoClient(
    `mongodb://${login}${rehearsal.addressOf('mongodb', 27017)}/?directConnection=true`,
  );
  return {
    agora: await outcome(nats('agora')),
    outside: await outcome(nats('outside')),
    postgres: await outcome(postgres.connect().finally(() => postgres.end())),
    mongodb: await outcome(
      mongo
        .db('agora')
        .collection('missions')
        .findOne()
        .finally(() => mongo.close()),
    ),
  };
}

/** From the files that docs/guides/run-with-docker.md names. */
async function generatedPasswords(): Promise<Passwords> {
  const read = async (name: string, path: string) =>
    String((await rehearsal.containers.get(name)!.exec(['cat', path])).stdout);
  return {
    agora: await read('nats', '/passwords/nats/agora'),
    outside: await read('nats', '/data/outside-password'),
    postgres: await read('postgres', '/passwords/postgres/agora'),
    mongodb: await read('mongodb', '/passwords/mongodb/agora'),
  };
}

beforeAll(async () => {
  checkout = await freshCheckout();
  const compose = await composeOf({});
  ({ images } = await buildImages(STORES.map((name) => compose[name]!.build!)));
  for (const { build } of [compose.gateway!, compose['agent-runner']!])
    images.set(build!.target, await checkoutImage(build!));
});

afterAll(() => rehearsal?.down());

describe('on volumes that were filled with no token', () => {
  const backup = () => join(backups, 'backup.tar.gz');
  let backups: string;
  let paths: string[];
  let stored: unknown[];
  const read = () => Promise.all(paths.map((path) => arena.json(path)));
  const tools = async (...args: string[]) => {
    const { exitCode, all } = await rehearsal.containers.get('tools')!.run(args);
    expect(exitCode, String(all)).toBe(0);
  };

  beforeAll(async () => {
    backups = scratchFolder('backups');
    await useNewVolumes();
    await restartWith({});
    const { id } = await arena.play('random', 'random');
    const created = await arena.post('/api/missions', {
      goal: 'Keep this.',
      files: { 'note.md': '"Kept."' },
    });
    const { missionId } = missionCreatedSchema.parse(await created.json());
    paths = [`/api/history/${id}`, `/api/missions/${missionId}/files/note.md`];
    stored = await read();
  });

  test('the public logins work, but the monitoring port is closed', async () => {
    expect(await tryLogins(PUBLIC)).toEqual(ALL_OPEN);
    expect(await statusOf(`http://${rehearsal.bridgeAddressOf('nats', 8222)}/varz`)).toBeNull();
  });

  test('a token closes them all, also where .env repeats a public password, and the data stays', async () => {
    await restartWith({
      AGORA_TOKEN: TOKEN,
      AGORA_NATS_SERVICE_PASSWORD: PUBLIC.agora,
      AGORA_NATS_OUTSIDE_PASSWORD: PUBLIC.outside,
      AGORA_POSTGRES_PASSWORD: PUBLIC.postgres,
    });
    expect(await tryLogins(PUBLIC)).toEqual(ALL_REFUSED);
    const generated = await generatedPasswords();
    expect(new Set(Object.values(generated)).size).toBe(4);
    expect(await tryLogins(generated)).toEqual(ALL_OPEN);
    expect(await read()).toEqual(stored);
    await tools('backup', backup());
  });

  test("another token, with the operator's own passwords, keeps the data", async () => {
    const before = await generatedPasswords();
    const own = { agora: 'own-service', outside: '1e3', postgres: 'own-history', mongodb: before.mongodb };
    await restartWith({
      AGORA_TOKEN: 'another-token',
      AGORA_NATS_SERVICE_PASSWORD: own.agora,
      AGORA_NATS_OUTSIDE_PASSWORD: own.outside,
      AGORA_POSTGRES_PASSWORD: own.postgres,
    });
    expect(await tryLogins({ ...before, mongodb: '' })).toEqual(ALL_REFUSED);
    expect(await tryLogins(own)).toEqual(ALL_OPEN);
    expect(await read()).toEqual(stored);
  });

  test('removing the token brings the public logins back, and the data stays', async () => {
    await restartWith({});
    expect(await tryLogins(PUBLIC)).toEqual(ALL_OPEN);
    expect(await read()).toEqual(stored);
  });

  test('their backup is restored into new volumes, which a token closes from the start', async () => {
    await useNewVolumes();
    await restartWith({ AGORA_TOKEN: TOKEN }, [...STORES, 'tools']);
    expect(await tryLogins(PUBLIC)).toEqual(ALL_REFUSED);
    await tools('restore', backup(), '--replace');
    await restartWith({ AGORA_TOKEN: TOKEN });
    expect(await read()).toEqual(stored);
  });
});
