import { join } from 'node:path';
import which from 'which';
import type { Installer } from './installer.ts';

const CHANNEL = 'conda-forge';

/** The package managers for conda-forge that this machine has, fastest first. */
export function condaInstallers(spec: string, env: NodeJS.ProcessEnv): Installer[] {
  // micromamba and conda are often shell functions, which leave the program's path in a variable.
  const find = (name: string, hint?: string): string | null =>
    which.sync(name, { path: env.PATH || '/usr/bin', nothrow: true }) ??
    (hint?.endsWith(`/${name}`) ? which.sync(hint, { nothrow: true }) : null);

  const candidates = [
    { name: 'micromamba', path: find('micromamba', env.MAMBA_EXE), installer: condaLike },
    { name: 'mamba', path: find('mamba', env.MAMBA_EXE), installer: condaLike },
    { name: 'pixi', path: find('pixi'), installer: pixi },
    { name: 'conda', path: find('conda', env.CONDA_EXE), installer: condaLike },
  ];
  return candidates.flatMap(({ name, path, installer }) =>
    path ? [{ name, installInto: installer(path, spec) }] : [],
  );
}

function condaLike(path: string, spec: string): Installer['installInto'] {
  return async (folder, run) => {
    const channels = ['--override-channels', '--channel', CHANNEL];
    await run(path, ['create', '--yes', '--prefix', folder, ...channels, spec]);
    return join(folder, 'bin');
  };
}

function pixi(path: string, spec: string): Installer['installInto'] {
  return async (folder, run) => {
    await run(path, ['init', '--channel', CHANNEL, folder]);
    await run(path, ['add', '--manifest-path', join(folder, 'pixi.toml'), spec]);
    return join(folder, '.pixi/envs/default/bin');
  };
}
