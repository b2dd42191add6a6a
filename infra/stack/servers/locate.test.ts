import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '#harness/run';
import { checkToolsFolder } from '../install/tools-folder.ts';
import { readSettings } from '../settings.ts';
import { provideBinary } from './locate.ts';
import { nats } from './nats.ts';
import { postgres } from './postgres.ts';
import type { Server } from './server.ts';

const printing = (text: string) => `#!/bin/sh\necho '${text}'\n`;

/** Stands in for micromamba: notes the package asked for, runs `before`, and installs that Postgres major. */
const micromamba = (before = '') => `#!/bin/sh
  PATH=/usr/bin:/bin prefix=$4 spec=$8
  echo "$spec" >> "$HOME/calls"
  mkdir -p "$prefix/bin"
  ${before}
  for name in postgres initdb; do
    printf '#!/bin/sh\\necho %s.1\\n' "\${spec#*=}" > "$prefix/bin/$name"
    chmod 755 "$prefix/bin/$name"
  done
`;

/** A machine that has only these files, with `first` and `second` as its PATH. */
function machine(files: Record<string, string>) {
  const root = scratchFolder('machine');
  chmodSync(root, 0o755);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text, { mode: 0o755 });
  }
  const settings = readSettings({
    HOME: root,
    PATH: `${root}/first:${root}/second`,
    AGORA_TOOLS: `${root}/tools`,
  });
  const progress: string[] = [];
  return {
    root,
    progress,
    calls: () => readFileSync(join(root, 'calls'), 'utf8').trim().split('\n'),
    provide: (server: Server, signal?: AbortSignal) =>
      provideBinary(server, join(root, 'data'), {
        settings,
        signal,
        onProgress: (line) => progress.push(line),
      }),
  };
}

test('the first server on PATH that is new enough is used', async () => {
  const { root, provide } = machine({
    'first/nats-server': printing('nats-server: v2.9.25'),
    'second/nats-server': printing('nats-server: v2.10.23'),
  });
  expect(await provide(nats)).toEqual({ path: `${root}/second/nats-server`, version: '2.10.23' });
});

test('with nothing to install with, the message has what was found and every remedy', async () => {
  const { provide } = machine({ 'first/postgres': printing('postgres (PostgreSQL) 16.2') });
  await expect(provide(postgres)).rejects.toThrow(
    /initdb is missing.*nothing to install it with.*micromamba, conda or pixi.*DATABASE_URL.*--without postgres/s,
  );
});

test('concurrent starts install once, and later ones not at all', async () => {
  const { provide, calls, progress } = machine({ 'first/micromamba': micromamba() });
  const [first, second] = await Promise.all([provide(postgres), provide(postgres)]);
  expect([second, await provide(postgres)]).toEqual([first, first]);
  expect(calls()).toEqual(['postgresql=18']);
  expect(progress).toContainEqual(expect.stringMatching(/^Installing PostgreSQL .* with micromamba/));
});

test('an interrupted install is not used, and the next start repeats it', async () => {
  const hangOnce = 'test -e "$HOME/hung" || { touch "$HOME/hung"; exec sleep 60; }';
  const { root, provide } = machine({ 'first/micromamba': micromamba(hangOnce) });
  const interrupt = new AbortController();
  const interrupted = provide(postgres, interrupt.signal);
  await expect.poll(() => existsSync(join(root, 'hung'))).toBe(true);
  interrupt.abort();
  await expect(interrupted).rejects.toThrow('aborted');

  expect((await provide(postgres)).version).toBe('18.1');
});

test('what a killed install left is swept away', async () => {
  const { root, provide } = machine({
    'first/micromamba': micromamba(),
    'tools/postgres-18/half-done/bin/postgres': printing('18.0'),
  });
  expect((await provide(postgres)).version).toBe('18.1');
  expect(readdirSync(join(root, 'tools/postgres-18'))).not.toContain('half-done');
});

test('when one installer fails the next is tried, and the last failure is quoted', async () => {
  const failing = '#!/bin/sh\necho no network >&2; exit 1\n';
  const fallback = machine({ 'first/micromamba': failing, 'first/conda': micromamba() });
  expect((await fallback.provide(postgres)).version).toBe('18.1');
  await expect(machine({ 'first/pixi': failing }).provide(postgres)).rejects.toThrow(
    /pixi failed.*no network/s,
  );
});

const UPGRADED_MACHINE = {
  'data/cluster/data/PG_VERSION': '16\n',
  'first/postgres': printing('17.2'),
  'first/initdb': printing('17.2'),
};

test('data made by another Postgres major gets that major installed', async () => {
  const { provide, calls } = machine({ ...UPGRADED_MACHINE, 'first/micromamba': micromamba() });
  expect((await provide(postgres)).version).toBe('16.1');
  expect(calls()).toEqual(['postgresql=16']);
});

test('if that major cannot be had, the message names it', async () => {
  await expect(machine(UPGRADED_MACHINE).provide(postgres)).rejects.toThrow(
    /needs PostgreSQL 16 \(which made the data in .*is version 17\.2/s,
  );
});

test('a tools folder that the server’s user cannot reach is refused, and nothing is opened up', () => {
  const closed = scratchFolder('closed');
  const asNobody = { ...postgres, user: { uid: 65_534, gid: 65_534 } };
  expect(() => checkToolsFolder(join(closed, 'tools'), asNobody)).toThrow(`cannot enter ${closed}.`);
  expect(statSync(closed).mode & 0o777).toBe(0o700);
});
