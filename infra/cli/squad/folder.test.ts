import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MAX_FILE_BYTES, MAX_MISSION_FILES } from '#contracts';
import { scratchFolder } from '#testing/run';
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

test('links within the folder are copied, and what is skipped is named', async () => {
  const told = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => told.mockRestore());
  const folder = folderWith(['..dots', 'a/b.txt', '.git/HEAD', 'a/node_modules/c.js']);
  symlinkSync('a/b.txt', join(folder, 'alias'));
  symlinkSync('..', join(folder, 'a/loop'));
  expect((await readFolder(folder)).map(({ path }) => path)).toEqual(['..dots', 'a/b.txt', 'alias']);
  expect(told).toHaveBeenCalledWith(expect.stringContaining('Skipped: .git, a/loop, a/node_modules.'));
});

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
