/** One compose service as a plain process, with only its addresses and paths changed. */
import { existsSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { execa, type Options, type Result, type ResultPromise } from 'execa';
import { inject } from 'vitest';
import { openFolder } from './checkout.ts';
import type { ComposeService } from './compose.ts';
import type { Image } from './image-builder.ts';
import type { Network } from './network.ts';

const NOBODY = 65_534;
const SYSTEM_PATH = ['/usr/bin', '/bin'];

export interface ContainerSetup {
  name: string;
  service: ComposeService;
  image: Image;
  network: Network;
  /** Folders that stand in for the programs of the base image, beside Node. */
  programs: string[];
  /** The folder that stands for a named volume. */
  volume(name: string): Promise<string>;
  /** The variables that the base image and Docker would set. The service's own override them. */
  baseEnv: Record<string, string>;
}

export interface Container {
  /** As `docker compose exec`. */
  exec(command: string[]): ResultPromise;
  /** Runs the health check. If that fails, throws with all that the container has printed. */
  checkHealth(): Promise<void>;
  start(): void;
  /** As `docker compose run`. */
  run(command: string[]): ResultPromise;
  /** As `docker compose stop`. Gives the main process's result, or undefined if it was never started. */
  stop(): Promise<Result | undefined>;
}

export async function createContainer(setup: ContainerSetup): Promise<Container> {
  const { name, service, image, network, programs, baseEnv } = setup;
  const mounts = await mountsOf(setup);
  const translatePath = (path: string): string => {
    const mount = mounts.find(({ target }) => `${path}/`.startsWith(`${target}/`));
    if (mount) return join(mount.source, path.slice(mount.target.length));
    return existsSync(join(image.root, path)) ? join(image.root, path) : path;
  };
  const translate = (text: string): string => {
    const [, flag = '', value = ''] = /^(--\w+=)?(.*)$/s.exec(text) ?? [];
    return flag + (value.startsWith('/') ? translatePath(value) : network.translate(name, value));
  };

  const { PATH = '$PATH', ...variables } = { ...baseEnv, ...image.env, ...service.environment };
  const basePath = [...programs, inject('toolsBin'), ...SYSTEM_PATH];
  const path = PATH.split(':').flatMap((folder) => (folder === '$PATH' ? basePath : translatePath(folder)));
  const options: Options = {
    cwd: join(image.root, image.workdir),
    env: {
      ...Object.fromEntries(Object.entries(variables).map(([key, value]) => [key, translate(value)])),
      PATH: path.join(':'),
      HOME: await writableFolder('home'),
    },
    extendEnv: false,
    ...(process.getuid?.() === 0 && !image.isCheckout && { uid: NOBODY, gid: NOBODY }),
    all: true,
    reject: false,
  };

  const exec = ([program = '', ...args]: string[]): ResultPromise =>
    execa(translate(program), args.map(translate), options);
  const run = (command: string[]): ResultPromise => exec([...image.entrypoint, ...command]);
  let main: ResultPromise | undefined;
  let log = '';
  return {
    exec,
    run,
    async checkHealth(): Promise<void> {
      const { failed, message } = await exec(service.healthcheck?.test.slice(1) ?? []);
      if (failed) throw new Error(`${name} is not healthy. ${message}\n${log}`);
    },
    start(): void {
      main = run(service.command ?? []);
      main.all?.on('data', (chunk) => {
        log += chunk;
      });
    },
    async stop(): Promise<Result | undefined> {
      main?.kill('SIGTERM');
      return main;
    },
  };
}

function mountsOf({ service, volume }: ContainerSetup): Promise<{ source: string; target: string }[]> {
  return Promise.all(
    service.volumes.map(async ({ type, source, target }) => ({
      source: type === 'bind' ? source : await volume(source),
      target,
    })),
  );
}

export async function writableFolder(name: string): Promise<string> {
  const folder = await openFolder(name);
  await chmod(folder, 0o777);
  return folder;
}
