/** Simulates `docker compose up` without Docker, by running each container as a plain process. */
import { copyFile, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { vi } from 'vitest';
import which from 'which';
import { provideForTests } from '#harness/local-server';
import { nats } from '../../../stack/servers/nats.ts';
import { postgres } from '../../../stack/servers/postgres.ts';
import { openFolder } from './checkout.ts';
import type { Compose, ComposeService } from './compose.ts';
import { type Container, createContainer, writableFolder } from './container.ts';
import type { Image } from './image-builder.ts';
import { hostOf, type Network } from './network.ts';

const START_TIMEOUT_MS = 120_000;
/** The time between health checks. It is long because each check starts a Node process. */
const CHECK_INTERVAL_MS = 2000;
const ENTRY_POINT = 'docker-entrypoint.sh';
/** The programs that NATS's container runs. Its base image, Alpine, has them from BusyBox. */
const BUSYBOX_PROGRAMS = ['sh', 'wget', 'od', 'tr', 'mv', 'grep', 'dirname'];
const POSTGRES_IMAGE_ENV = { PGDATA: '/var/lib/postgresql/18/docker', PGPORT: '5432' };

/** Docker sets these in every container when its client has a proxy. Nothing listens on this one. */
const PROXY_ENV = Object.fromEntries(
  ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY']
    .flatMap((name) => [name, name.toLowerCase()])
    .map((name) => [name, 'http://127.0.0.1:3128']),
);

/** A simulated Compose project. Its volumes and ports last from one `up` to the next. */
export class Rehearsal {
  readonly containers = new Map<string, Container>();
  readonly #images: Map<string, Image>;
  readonly #network: Network;
  readonly #volumes = new Map<string, Promise<string>>();
  #compose: Compose = {};

  constructor(images: Map<string, Image>, network: Network) {
    this.#images = images;
    this.#network = network;
  }

  /** Creates every container, and starts those that have a command. */
  async up(compose: Compose): Promise<void> {
    this.#compose = compose;
    const programs = await serverPrograms();
    for (const [name, service] of Object.entries(compose)) {
      const image = this.#images.get(service.build?.target ?? '');
      if (!image) throw new Error(`${name} has no image.`);
      const container = await createContainer({
        name,
        service,
        image,
        network: this.#network,
        programs: name === 'nats' ? [await busyboxPrograms(), ...programs] : programs,
        volume: (volume) => this.#volume(volume),
        baseEnv: { ...PROXY_ENV, ...(name === 'postgres' && POSTGRES_IMAGE_ENV) },
      });
      this.containers.set(name, container);
    }
    const started = Object.entries(compose).filter(([, { command }]) => command);
    await Promise.all(started.map(([name, service]) => this.#start(name, service)));
  }

  /** Where the host reaches the port that compose publishes as `published`. */
  addressOf(name: string, published: number): string {
    const port = this.#compose[name]?.ports.find((each) => each.published === String(published));
    if (!port) throw new Error(`${name} does not publish ${published}.`);
    return this.bridgeAddressOf(name, port.target);
  }

  /** Where any user of the host reaches a container's port, published or not. */
  bridgeAddressOf(name: string, port: number): string {
    return `${hostOf(name)}:${this.#network.portOf(name, port)}`;
  }

  /** Stops the services, and then the stores. */
  async down(): Promise<void> {
    const isStore = (name: string): boolean => this.#compose[name]?.command?.[0] !== 'serve';
    for (const stores of [false, true]) {
      const due = [...this.containers].filter(([name]) => isStore(name) === stores);
      await Promise.all(due.map(([, container]) => container.stop()));
    }
    this.containers.clear();
  }

  #volume(name: string): Promise<string> {
    const folder = this.#volumes.get(name) ?? writableFolder(`volume-${name}`);
    this.#volumes.set(name, folder);
    return folder;
  }

  async #start(name: string, { depends_on }: ComposeService): Promise<void> {
    for (const [other, { condition }] of Object.entries(depends_on)) {
      if (condition === 'service_healthy') await this.#untilHealthy(other);
    }
    this.containers.get(name)?.start();
    await this.#untilHealthy(name);
  }

  async #untilHealthy(name: string): Promise<void> {
    const check = async (): Promise<void> => this.containers.get(name)?.checkHealth();
    await vi.waitFor(check, { timeout: START_TIMEOUT_MS, interval: CHECK_INTERVAL_MS });
  }
}

/** The folders of the base images' programs. NATS is copied, since other users may be unable to reach root's copy. */
async function serverPrograms(): Promise<string[]> {
  const folder = await openFolder('programs');
  await copyFile((await provideForTests(nats, folder)).path, join(folder, nats.executable));
  await copyFile(new URL(`programs/${ENTRY_POINT}`, import.meta.url), join(folder, ENTRY_POINT));
  return [folder, dirname((await provideForTests(postgres, folder)).path)];
}

async function busyboxPrograms(): Promise<string> {
  const [folder, busybox] = await Promise.all([openFolder('busybox'), which('busybox')]);
  await Promise.all(BUSYBOX_PROGRAMS.map((name) => symlink(busybox, join(folder, name))));
  return folder;
}
