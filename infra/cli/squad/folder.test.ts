import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MAX_FILE_BYTES, MAX_MISSION_FILES } from '#contracts';
import { scratchFolder } from '#harness/run';
import { readFolder } from './folder.ts';

function folderWith(paths: string[], size = 0) {
  const folder = join(scratchFolder('files'), 'given');
  for (const path of paths.map((each) => join(folder, each))) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '');
    truncateSync(path, size);
  }
  return folder;
}

function repositoryWith(texts: Record<string, string>) {
  const folder = folderWith(Object.keys(texts));
  execFileSync('git', ['init', '--quiet'], { cwd: folder });
  for (const [path, text] of Object.entries(texts)) writeFileSync(join(folder, path), text);
  return folder;
}

function listen() {
  const told = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => told.mockRestore());
  return () => told.mock.calls.join('\n');
}

async function pathsIn(folder: string, included?: string[]) {
  return (await readFolder(folder, included)).map(({ path }) => path);
}

test('links within the folder are copied, and what is skipped is named', async () => {
  const told = listen();
  const folder = folderWith(['..dots', 'a/b.txt', '.git/HEAD', 'a/node_modules/c.js']);
  symlinkSync('a/b.txt', join(folder, 'alias'));
  symlinkSync('..', join(folder, 'a/loop'));
  expect((await readFolder(folder)).map(({ path }) => path)).toEqual(['..dots', 'a/b.txt', 'alias']);
  expect(told()).toMatch(/Left out .*: \.git, a\/node_modules\n.*\nSkipped .*: a\/loop$/);
});

const KEY = `-----BEGIN OPENSSH PRIVATE KEY-----\n${'A'.repeat(70)}\n`;

test('secret and ignored files are left out and named, also behind a link, until they are asked for', async () => {
  const told = listen();
  const folder = repositoryWith({
    '.git/info/exclude': 'private.txt',
    '.gitignore': '*.log\nbuild/',
    'app/.gitignore': '!keep.log',
    'app/deploy': KEY,
    ...Object.fromEntries(
      [
        '.env',
        '.env.example',
        'a.log',
        'keep.log',
        'private.txt',
        'build/a.js',
        'build/b.js',
        'build/.npmrc',
      ].map((name) => [`app/${name}`, '']),
    ),
  });
  const app = join(folder, 'app');
  for (const [name, target] of [
    ['settings', '.env'],
    ['out', 'build'],
    ['.env.local', '../.gitignore'],
  ])
    symlinkSync(target!, join(app, name!));
  const usual = ['.env.example', '.gitignore', 'keep.log'];
  expect(await pathsIn(app)).toEqual(usual);
  expect(told()).toContain('(may hold secrets): .env, .env.local, deploy, settings\n');
  expect(told()).toContain('(ignored by git): a.log, build, out, private.txt\n');

  const added = async (...included: string[]) =>
    (await pathsIn(app, included)).filter((path) => !usual.includes(path));
  expect(await added('.env', 'build/a.js')).toEqual(['.env', 'build/a.js', 'out/a.js', 'settings']);
  expect(await added('build')).toEqual(['build/a.js', 'build/b.js', 'out/a.js', 'out/b.js']);
  await expect(added('../.gitignore')).rejects.toThrow('is not there');
  await expect(pathsIn(join(app, 'build'))).rejects.toThrow('ignored by git');
  expect(await pathsIn(join(app, 'build'), ['.'])).toEqual(['a.js', 'b.js']);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])(
  'with the ignore files of seed %i, it copies what git would add',
  async (seed) => {
    listen();
    let state = seed * 7919;
    const pick = (items: string[]) => {
      state = (state * 48_271) % 2_147_483_647;
      return items[state % items.length];
    };
    const folders = ['', 'a/', '[id]/', 'a/a/', 'a/b (c)/', '[id]/a/'];
    const patterns = [
      '*.log',
      'a',
      'a/',
      '/a',
      'a/*',
      'a/**',
      '**/x.txt',
      '/x.txt',
      'a/x.txt',
      'b*',
      '*',
      '*/',
      'x.* ',
      '#x',
      '**',
      '/*',
      '/**',
      '**/a/',
      'a/**/x.txt',
      '[xy].*',
      '?.log',
      '/',
      '*/a',
      'a/**/',
    ];
    const rules = () => [0, 1].map(() => `${pick(['', '', '!'])}${pick(patterns)}`).join('\r\n');
    const files = folders.flatMap((at) => [
      [`${at}.gitignore`, rules()],
      [`${at}x.txt`, ''],
      [`${at}y.log`, ''],
    ]);
    const folder = repositoryWith(Object.fromEntries(files));
    const listed = execFileSync('git', ['ls-files', '-z', '--others', '--exclude-standard'], {
      cwd: folder,
      encoding: 'utf8',
    });
    expect((await pathsIn(folder)).toSorted()).toEqual(listed.split('\0').filter(Boolean).toSorted());
  },
);

test.each([
  ['../../given-too/secret', 'leads out'],
  ['../..', 'leads out'],
  ['gone', 'leads nowhere'],
])('a link to %s is refused by name', async (target, cause) => {
  const folder = folderWith(['a/b.txt', '../given-too/secret']);
  symlinkSync(target, join(folder, 'a/link'));
  await expect(readFolder(folder)).rejects.toThrow(`the link a/link ${cause}`);
});

test.each([
  [1, MAX_FILE_BYTES + 1, '0 is larger than 10 MiB'],
  [6, MAX_FILE_BYTES, '50 MiB'],
  [MAX_MISSION_FILES + 1, 0, '1000 files'],
  [0, 0, 'is not a folder'],
])('%i files of %i bytes are refused', async (count, size, cause) => {
  const names = Array.from({ length: count }, (_, place) => String(place));
  await expect(readFolder(folderWith(names, size))).rejects.toThrow(cause);
});
