import { copyFile, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { validate } from 'dockerfile-utils';
import { beforeAll, describe, expect, test } from 'vitest';
import { SERVICE_NAMES } from '#contracts';
import { packageRoot } from '#kit';
import { gatewayConfigSchema } from '../../../services/gateway/config.ts';
import { parseEnv } from '../../kit/config.ts';
import { freshCheckout } from './testing/checkout.ts';
import { type Compose, readCompose } from './testing/compose.ts';
import { readStages } from './testing/dockerfile.ts';
import { contextOf } from './testing/image-builder.ts';

const DOCKERFILE = join(packageRoot, 'infra/deploy/Dockerfile');
const CONTAINERS = [...SERVICE_NAMES, 'nats', 'postgres', 'mongodb'];
const EXACT_VERSION = /^[a-z]+:\d+(\.\d+)+(-[a-z-]+)?$/;
const stages = readStages(DOCKERFILE);

describe('docker-compose.yml with no .env', () => {
  let compose: Compose;
  beforeAll(async () => {
    compose = await readCompose(await freshCheckout());
  });

  test('has one container for each service and server', () => {
    expect(Object.keys(compose).sort()).toEqual(CONTAINERS.toSorted());
    for (const name of SERVICE_NAMES) expect(compose[name]!.command).toEqual(['serve', name]);
  });

  test.each(CONTAINERS)('%s restarts, has an init and no fixed name, and is not root', (name) => {
    const service = compose[name]!;
    const lastUser = stages.get(service.build?.target ?? '')?.steps.findLast((step) => step.kind === 'USER');
    expect(service).toMatchObject({ restart: 'unless-stopped', init: true });
    expect(service).not.toHaveProperty('container_name');
    expect(service.user ?? (lastUser?.kind === 'USER' ? lastUser.text : 'root')).not.toMatch(/^(root|0)\b/);
  });

  test('pins every image', () => {
    const pulled = Object.values(compose).flatMap((service) => service.image ?? []);
    const bases = [...stages.values()].map((stage) => stage.from).filter((from) => !stages.has(from));
    expect(bases).toContainEqual(expect.stringMatching(/^node:24\./));
    for (const image of [...pulled, ...bases]) expect(image).toMatch(EXACT_VERSION);
  });

  test('publishes the gateway, NATS and MongoDB, on loopback only', () => {
    const published = Object.entries(compose).flatMap(([name, { ports }]) =>
      ports.map((port) => `${name} ${port.host_ip}:${port.published}`),
    );
    expect(published.sort()).toEqual([
      'gateway 127.0.0.1:3000',
      'gateway 127.0.0.1:8080',
      'mongodb 127.0.0.1:27017',
      'nats 127.0.0.1:4222',
    ]);
  });

  // The rehearsal listens on loopback, so it cannot show this.
  test('has the gateway agree to listen on every address of its container', () => {
    expect(parseEnv(gatewayConfigSchema, compose.gateway!.environment).AGORA_HOST).toBe('0.0.0.0');
  });

  test.each(['playground', 'a2a-gateway'])('%s listens where the gateway can reach it', (name) => {
    expect(compose[name]!.environment.AGORA_BACKEND_HOST).toBe('0.0.0.0');
    expect(compose[name]!.networks).toHaveProperty('default');
  });

  test('lets only history and the a2a-gateway reach Postgres, by the same URL', () => {
    const neighbours = CONTAINERS.filter((name) => 'postgres' in compose[name]!.networks);
    expect(neighbours).toEqual(['history', 'a2a-gateway', 'postgres']);
    expect(compose['a2a-gateway']!.environment.DATABASE_URL).toBe(compose.history!.environment.DATABASE_URL);
  });

  test.each(['nats', 'postgres', 'mongodb'])('%s keeps its data in a named volume', (name) => {
    expect(compose[name]!.volumes).toContainEqual(expect.objectContaining({ type: 'volume', source: name }));
  });

  test('makes no container wait for the health of anything but NATS', () => {
    const awaited = Object.values(compose)
      .flatMap((service) => Object.entries(service.depends_on))
      .filter(([, { condition }]) => condition === 'service_healthy');
    expect(new Set(awaited.map(([name]) => name))).toEqual(new Set(['nats']));
  });

  test('lets only the coordinator reach MongoDB, where no transaction lasts long', () => {
    const neighbours = CONTAINERS.filter((name) => 'mongodb' in compose[name]!.networks);
    expect(neighbours).toEqual(['squad-coordinator', 'mongodb']);
    expect(compose.mongodb!.command).toEqual(
      expect.arrayContaining(['--replSet=agora', '--setParameter=transactionLifetimeLimitSeconds=10']),
    );
  });

  test('lets runners mount the agents folder, reach the host and no store, and finish their calls', () => {
    const runner = compose['agent-runner']!;
    expect(runner).toMatchObject({
      volumes: [
        { type: 'bind', target: dirname(runner.environment.AGORA_CONFIG!), read_only: true },
        { source: 'nats-password', read_only: true },
      ],
      extra_hosts: ['host.docker.internal=host-gateway'],
      stop_grace_period: '1h2m0s',
    });
    expect(Object.keys(runner.networks)).toEqual(['default']);
    for (const store of ['postgres', 'mongodb'])
      expect(compose[store]!.networks).not.toHaveProperty('default');
  });
});

describe('.env', () => {
  let shared: string;
  beforeAll(async () => {
    shared = await freshCheckout();
  });

  test.each([
    ['ANTHROPIC_API_KEY', ['agent-runner']],
    ['A_NAME_OF_THE_USERS_OWN', ['agent-runner']],
    ['AGORA_TOKEN', ['gateway']],
    ['AGORA_POSTGRES_PASSWORD', ['history', 'a2a-gateway', 'postgres']],
    ['AGORA_PLAYGROUND_TOKEN', ['a2a-gateway']],
    ['AGORA_NATS_OUTSIDE_PASSWORD', ['nats']],
    ['DATABASE_URL', []],
    ['MONGODB_URL', []],
  ])('%s reaches only %j', async (name, readers) => {
    const compose = await readCompose(shared, { [name]: 'the-secret' });
    const holders = CONTAINERS.filter((container) =>
      JSON.stringify(compose[container]).includes('the-secret'),
    );
    expect(holders).toEqual(readers);
  });

  test.each([
    ['nats', SERVICE_NAMES],
    ['postgres', ['history', 'a2a-gateway']],
    ['mongodb', ['squad-coordinator']],
  ])("with a token, %s's password is read by its clients alone", async (store, clients) => {
    const compose = await readCompose(shared, { AGORA_TOKEN: 'the-secret' });
    const variable = `${store.toUpperCase()}_PASSWORD_PATH`;
    const mount = { source: `${store}-password`, target: dirname(compose[store]!.environment[variable]!) };
    for (const name of SERVICE_NAMES) {
      const { volumes, environment } = compose[name]!;
      const isClient = clients.includes(name);
      expect(volumes.filter(({ source }) => source === mount.source)).toMatchObject(
        isClient ? [{ ...mount, read_only: true }] : [],
      );
      expect(environment[variable]).toBe(isClient ? `${mount.target}/agora` : undefined);
    }
  });

  test('gives the playground the world file that it names, or none', async () => {
    expect((await readCompose(shared, {})).playground!.environment.AGORA_WORLD).toBe('');
    const { environment, volumes } = (await readCompose(shared, { AGORA_WORLD: './mine.yaml' })).playground!;
    expect(volumes).toMatchObject([
      { source: join(shared, 'mine.yaml'), target: environment.AGORA_WORLD, read_only: true },
      { source: 'nats-password' },
    ]);
  });

  test('copied from .env.example changes nothing', async () => {
    const checkout = await freshCheckout();
    const without = await readCompose(checkout);
    await copyFile(join(checkout, '.env.example'), join(checkout, '.env'));
    expect(await readCompose(checkout)).toEqual(without);
  });

  test('has every variable that docker-compose.yml reads listed in .env.example', async () => {
    const example = await readFile(join(packageRoot, '.env.example'), 'utf8');
    const file = await readFile(join(packageRoot, 'docker-compose.yml'), 'utf8');
    for (const [, name] of file.matchAll(/\$\{(\w+)/g)) expect(example).toContain(`# ${name}=`);
  });
});

describe('the Dockerfile', () => {
  test('has no fault that dockerfile-utils can find', async () => {
    expect(validate(await readFile(DOCKERFILE, 'utf8'))).toEqual([]);
  });

  test("is sent no secrets, no tests and nothing of the host's build", async () => {
    const checkout = await freshCheckout();
    const planted = [
      '.env',
      'web/.env.local',
      'agora.yaml',
      'dist/a.js',
      'infra/deploy/agent-clis/node_modules/a',
    ];
    for (const file of planted) {
      await mkdir(dirname(join(checkout, file)), { recursive: true });
      await writeFile(join(checkout, file), '');
    }
    const sent = await readdir(await contextOf(checkout), { recursive: true });
    expect(sent).toContain('contracts/index.ts');
    expect(
      sent.filter((file) => planted.includes(file) || /^agents|\.test\.|\/testing|^infra\/dev/.test(file)),
    ).toEqual([]);
  });
});
