/** Unpacks a self-contained program from Debian's archive. It needs no root and changes nothing on the system. */
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';
import type { Installer, Run } from './installer.ts';

/** The oldest Debian release whose nats-server is new enough. That build also runs on the release before. */
const SUITE = 'trixie';
const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';

export function debianInstallers(packageName: string, env: NodeJS.ProcessEnv): Installer[] {
  const has = (tool: string): boolean =>
    which.sync(tool, { path: env.PATH || '/usr/bin', nothrow: true }) !== null;
  if (!existsSync(KEYRING) || !has('apt-get') || !has('dpkg-deb')) return [];
  return [{ name: "Debian's package", installInto: (folder, run) => unpack(packageName, folder, run) }];
}

async function unpack(packageName: string, folder: string, run: Run): Promise<string> {
  const scratch = join(folder, 'apt');
  await mkdir(scratch, { recursive: true });
  const source = `deb [signed-by=${KEYRING}] ${await findMirror(run)} ${SUITE} main\n`;
  await writeFile(join(scratch, 'sources.list'), source);

  const apt = await privateApt(scratch, run, {
    'Dir::Etc::SourceList': join(scratch, 'sources.list'),
    'Dir::Etc::SourceParts': '/dev/null',
  });
  await apt('download', `${packageName}/${SUITE}`);

  const [archive = ''] = (await readdir(scratch)).filter((name) => name.endsWith('.deb'));
  await run('dpkg-deb', ['--extract', join(scratch, archive), folder]);
  await rm(scratch, { recursive: true });
  return join(folder, 'usr/sbin');
}

/** Returns an apt-get that keeps its package lists and cache in `scratch`, after fetching the lists. */
export async function privateApt(
  scratch: string,
  run: Run,
  settings: Record<string, string>,
): Promise<(...args: string[]) => Promise<string>> {
  await mkdir(join(scratch, 'lists/partial'), { recursive: true });
  const options = Object.entries({
    ...settings,
    'Dir::State::Lists': join(scratch, 'lists'),
    'Dir::Cache': scratch,
    'Acquire::Languages': 'none',
  }).map(([key, value]) => `--option=${key}=${value}`);
  const apt = (...args: string[]): Promise<string> => run('apt-get', [...options, ...args], scratch);
  await apt('update');
  return apt;
}

/** The Debian mirror that this machine already uses. */
async function findMirror(run: Run): Promise<string> {
  const format = '$(COMPONENT) $(REPO_URI)';
  const targets = await run('apt-get', ['indextargets', '--no-release-info', '--format', format]);
  const mirrors = [...targets.matchAll(/^main (\S+)$/gm)].map(([, uri = '']) => uri);
  const mirror =
    mirrors.find((uri) => /\/debian(\.list)?\/?$/.test(uri)) ?? mirrors.find((uri) => !/security/.test(uri));
  if (!mirror) throw new Error('apt has no Debian mirror among its sources.');
  return mirror;
}
