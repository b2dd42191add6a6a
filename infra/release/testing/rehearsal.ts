/** `docker compose up` without an engine. The tests' own MongoDB stands in for that container. */
import { copyFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { vi } from 'vitest';
import { provideForTests, startLocalServer, type TestServer } from '#testing/local-server';
import { scratchFolder } from '#testing/run';
import { createMongoDatabase } from '#testing/servers';
import { LOOPBACK } from '../../local/ports.ts';
import { nats } from '../../local/servers/nats.ts';
import { postgres } from '../../local/servers/postgres.ts';
import { openFolder } from './checkout.ts';
import type { Compose, ComposeService } from './compose.ts';
import { type Container, createContainer } from './container.ts';
import { buildImages, emptyImage, type Image } from './image-builder.ts';
import type { Network } from './network.ts';

const POSTGRES_PORT = 5432;
const START_TIMEOUT_MS = 60_000;
/** Each check starts a Node of its own. */
const CHECK_INTERVAL_MS = 3000;

export class Rehearsal {
  readonly containers = new Map<string, Container>();
  images = new Map<string, Image>();
  /** The Dockerfile's steps that were left out. */
  notRun: string[] = [];
  readonly #compose: Compose;
  readonly #network: Network;
  #postgres: TestServer | undefined;

  constructor(compose: Compose, network: Network) {
    this.#compose = compose;
    this.#network = network;
  }

  async up(): Promise<void> {
    const { mongodb: _, ...services } = this.#compose;
    const builds = Object.values(services).flatMap((service) => service.build ?? []);
    ({ images: this.images, notRun: this.notRun } = await buildImages(builds));
    const programs = await serverPrograms();
    // First, because its port goes into the others' environments.
    await this.#startPostgres(services.postgres?.environment ?? {});
    await this.#lendMongoDb(services['squad-coordinator']?.environment ?? {});

    for (const [name, service] of Object.entries(services)) {
      const image = this.images.get(service.build?.target ?? '') ?? (await emptyImage(name));
      const container = await createContainer({ name, service, image, programs, network: this.#network });
      this.containers.set(name, container);
    }
    await Promise.all(Object.entries(services).map(([name, service]) => this.#start(name, service)));
  }

  /** Where the host reaches the port that compose publishes as `published`. */
  addressOf(name: string, published: number): string {
    const port = this.#compose[name]?.ports.find((each) => each.published === String(published));
    if (!port) throw new Error(`${name} does not publish ${published}.`);
    return `${LOOPBACK}:${this.#network.portOf(name, port.target)}`;
  }

  async down(): Promise<void> {
    await Promise.all([...this.containers.values()].map((container) => container.stop()));
    await this.#postgres?.stop();
  }

  async #start(name: string, { build, depends_on }: ComposeService): Promise<void> {
    for (const [other, { condition }] of Object.entries(depends_on)) {
      if (condition === 'service_healthy') await this.#untilHealthy(other);
    }
    if (build) this.containers.get(name)?.start();
    await this.#untilHealthy(name);
  }

  async #untilHealthy(name: string): Promise<void> {
    const check = async (): Promise<void> => this.containers.get(name)?.checkHealth();
    await vi.waitFor(check, { timeout: START_TIMEOUT_MS, interval: CHECK_INTERVAL_MS });
  }

  /** It asks for a login, which the container does not, so the coordinator's URL is changed. */
  async #lendMongoDb(environment: ComposeService['environment']): Promise<void> {
    const lent = new URL(await createMongoDatabase());
    const { hostname, port } = new URL(environment.MONGODB_URL ?? '');
    this.#network.assign(hostname, Number(port), Number(lent.port));
    environment.MONGODB_URL = Object.assign(lent, { hostname, port }).href;
  }

  /** In place of the image's entry point: a Postgres that takes the login which compose gives it. */
  async #startPostgres(environment: ComposeService['environment']): Promise<void> {
    const { POSTGRES_USER = '', POSTGRES_PASSWORD = '', POSTGRES_DB = '' } = environment;
    this.#postgres = await startLocalServer(postgres, scratchFolder('postgres'));
    const url = new URL(`/${POSTGRES_DB}`, this.#postgres.url);
    this.#network.assign('postgres', POSTGRES_PORT, Number(url.port));
    const client = new pg.Client(url.href);
    await client.connect();
    await client
      .query(
        `ALTER ROLE ${pg.escapeIdentifier(POSTGRES_USER)} PASSWORD ${pg.escapeLiteral(POSTGRES_PASSWORD)}`,
      )
      .finally(() => client.end());
  }
}

/** The folders of nats-server and pg_isready. The first is a copy, as root's own may be closed to others. */
async function serverPrograms(): Promise<string[]> {
  const folder = await openFolder('programs');
  await copyFile((await provideForTests(nats, folder)).path, join(folder, nats.executable));
  return [folder, dirname((await provideForTests(postgres, folder)).path)];
}
