/** Follows the Dockerfile without an engine. A stage's file system is a folder, and only npm is ever run. */
import { cp, mkdir, readFile, stat, symlink } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import dockerignore from '@balena/dockerignore';
import { execa } from 'execa';
import { inject } from 'vitest';
import { packageRoot } from '#kit';
import { openFolder, shellEnv } from './checkout.ts';
import type { ComposeBuild } from './compose.ts';
import { readStages, type Stage, type Step } from './dockerfile.ts';

export interface Image {
  /** The folder that stands for `/`. It holds only what the Dockerfile put there. */
  root: string;
  workdir: string;
  env: Record<string, string>;
  entrypoint: string[];
  /** Set if the image runs this checkout's build, which other users may be unable to read. */
  isCheckout?: true;
}

export interface Build {
  images: Map<string, Image>;
  /** RUN steps that would change the system, and so were left out. */
  notRun: string[];
}

/** Builds the targets, then deletes the context and all other stages, so that nothing can lean on them. */
export async function buildImages(builds: ComposeBuild[]): Promise<Build> {
  const [first] = builds;
  if (!first || builds.some((it) => it.context !== first.context || it.dockerfile !== first.dockerfile)) {
    throw new Error('The rehearsal expects one Dockerfile and one context.');
  }
  const context = await contextOf(first.context);
  const builder = new Builder(context, readStages(join(first.context, first.dockerfile)));
  const images = new Map<string, Image>();
  for (const { target } of builds) images.set(target, await builder.imageOf(target));
  const leftovers = [...builder.built].filter(([name]) => !images.has(name)).map(([, image]) => image.root);
  // Node's own rm takes many times as long over this many files.
  await execa`rm -rf ${[context, ...leftovers]}`;
  return { images, notRun: builder.notRun };
}

/** What Docker would be sent: the checkout, less what .dockerignore leaves out. */
export async function contextOf(checkout: string): Promise<string> {
  const rules = dockerignore
    .default({ ignorecase: false })
    .add(await readFile(join(checkout, '.dockerignore'), 'utf8'));
  const context = await openFolder('context');
  const filter = (path: string): boolean => path === checkout || !rules.ignores(relative(checkout, path));
  await cp(checkout, context, { recursive: true, filter });
  return context;
}

/** A quick stand-in for a service's image, which takes minutes to build: its entry point, on this checkout's build. */
export async function checkoutImage({ context, dockerfile, target }: ComposeBuild): Promise<Image> {
  const image = await emptyImage(target);
  await symlink(packageRoot, join(image.root, 'app'));
  for (const step of readStages(join(context, dockerfile)).get(target)?.steps ?? []) {
    if (step.kind === 'ENTRYPOINT') image.entrypoint = step.command;
    if (step.kind === 'COPY' && !step.from && step.destination.startsWith('/'))
      for (const source of step.sources)
        await copy(join(context, source), join(image.root, step.destination));
  }
  return { ...image, isCheckout: true };
}

async function emptyImage(name: string): Promise<Image> {
  return { root: await openFolder(`image-${name}`), workdir: '/', env: {}, entrypoint: [] };
}

class Builder {
  readonly built = new Map<string, Image>();
  readonly notRun: string[] = [];
  readonly #context: string;
  readonly #stages: Map<string, Stage>;

  constructor(context: string, stages: Map<string, Stage>) {
    this.#context = context;
    this.#stages = stages;
  }

  async imageOf(name: string): Promise<Image> {
    const done = this.built.get(name);
    if (done) return done;
    const stage = this.#stages.get(name);
    if (!stage) throw new Error(`The Dockerfile has no stage named ${name}.`);

    const image = await emptyImage(name);
    if (this.#stages.has(stage.from)) {
      const { root, ...settings } = await this.imageOf(stage.from);
      await copy(root, image.root);
      Object.assign(image, structuredClone(settings));
    }
    for (const step of stage.steps) await this.#apply(step, image);
    this.built.set(name, image);
    return image;
  }

  async #apply(step: Step, image: Image): Promise<void> {
    switch (step.kind) {
      case 'COPY':
        return this.#copy(step, image);
      case 'RUN':
        return this.#run(step.text, image);
      case 'WORKDIR':
        image.workdir = resolve(image.workdir, step.text);
        await mkdir(join(image.root, image.workdir), { recursive: true });
        return;
      case 'ENV':
        Object.assign(image.env, Object.fromEntries(step.variables));
        return;
      case 'ENTRYPOINT':
        image.entrypoint = step.command;
        return;
      case 'USER':
        // Every container is rehearsed as one unprivileged user.
        return;
    }
  }

  async #copy({ from, sources, destination }: Extract<Step, { kind: 'COPY' }>, image: Image): Promise<void> {
    const origin = from === undefined ? this.#context : (await this.imageOf(from)).root;
    const target = join(image.root, resolve(image.workdir, destination));
    for (const source of sources.map((path) => join(origin, path))) {
      const isFileIntoFolder = destination.endsWith('/') && (await stat(source)).isFile();
      await copy(source, isFileIntoFolder ? join(target, basename(source)) : target);
    }
  }

  async #run(command: string, image: Image): Promise<void> {
    if (!/^npm [^;&|]+$/.test(command)) {
      this.notRun.push(command);
      return;
    }
    const env = shellEnv();
    await execa('sh', ['-c', command], {
      cwd: join(image.root, image.workdir),
      extendEnv: false,
      env: { ...env, ...image.env, PATH: `${inject('toolsBin')}:${env.PATH}` },
    });
  }
}

/** Copies with hard links, since the agent CLIs alone are a gigabyte. That is safe: no step changes a file in place. */
async function copy(source: string, destination: string): Promise<void> {
  const isFolder = (await stat(source)).isDirectory();
  await mkdir(isFolder ? destination : dirname(destination), { recursive: true });
  await execa`cp -RPlf ${isFolder ? `${source}/.` : source} ${destination}`;
}
