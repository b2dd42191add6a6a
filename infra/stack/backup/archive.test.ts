import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder } from '#harness/run';
import { packageVersion } from '../../kit/package-root.ts';
import { FORMAT, type Head, readArchive, type Section, writeArchive } from './archive.ts';
import { verify } from './restore.ts';

const HEAD = { format: FORMAT, agora: packageVersion, created_at: '2026-01-01T00:00:00.000Z' };
const TABLE = { kind: 'table', database: 'history', table: 'matches' };
const ROWS = { path: 'rows', about: TABLE, chunks: [Buffer.from('the first row\n'), randomBytes(3000)] };

const newFile = () => join(scratchFolder('archive'), 'a.tar.gz');

async function written(sections: Section[], head: Partial<Head> = {}, file = newFile()) {
  async function* each() {
    yield* sections;
  }
  await writeArchive(file, { ...HEAD, ...head }, each());
  return file;
}

async function read(file: string) {
  const sections: { path: string; about: unknown; parts: Uint8Array[] }[] = [];
  await readArchive(file, async ({ path, about, chunks }) => {
    const parts: Uint8Array[] = [];
    for await (const part of chunks) parts.push(part);
    sections.push({ path, about, parts });
  });
  return sections;
}

test('sections come back as they were written', async () => {
  const file = newFile();
  const contents = fc.array(fc.tuple(fc.string(), fc.array(fc.uint8Array())), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(contents, async (given) => {
      const sections = given.map(([text, chunks], at) => ({ path: `s/${at}`, about: { text }, chunks }));
      const back = await read(await written(sections, {}, file));
      expect(back.map(({ path, about, parts }) => [path, about, Buffer.concat(parts)])).toEqual(
        sections.map(({ path, about, chunks }) => [path, about, Buffer.concat(chunks)]),
      );
    }),
    { seed: 7, numRuns: 20 },
  );
});

test('a large section is cut into parts between its chunks, and tar can unpack it', async () => {
  const chunks = Array.from({ length: 5 }, (_, at) => Buffer.alloc(600_000, at));
  const file = await written([{ ...ROWS, chunks }]);
  expect((await read(file))[0]?.parts.map(({ length }) => length)).toEqual([1_200_000, 1_200_000, 600_000]);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const cwd = dirname(file);
  await execa('tar', ['xzf', file], { cwd });
  const sum = createHash('sha256').update(chunks[4]!).digest('hex');
  expect(readFileSync(join(cwd, 'SHA256SUMS'), 'utf8')).toContain(`${sum}  rows/000003\n`);
});

test('a backup that fails leaves the earlier file, and no draft', async () => {
  const file = await written([ROWS]);
  const before = readFileSync(file);
  async function* failing() {
    yield randomBytes(1_100_000);
    throw new Error('The server went away.');
  }
  await expect(written([{ ...ROWS, chunks: failing() }], {}, file)).rejects.toThrow('The server went away.');
  expect(readFileSync(file)).toEqual(before);
  expect(readdirSync(dirname(file))).toEqual(['a.tar.gz']);
});

test('an archive that is cut short anywhere is refused', async () => {
  const file = await written([ROWS]);
  const whole = readFileSync(file);
  for (const length of [12, 200, 2000, whole.length - 100, whole.length - 1]) {
    writeFileSync(file, whole.subarray(0, length));
    await expect(verify(file)).rejects.toThrow('is damaged: it is cut short');
  }
});

test('a changed byte is noticed, also when the file was packed again', async () => {
  const file = await written([ROWS]);
  const whole = readFileSync(file);
  writeFileSync(file, Buffer.from(whole).fill(0, 2000, 2004));
  await expect(verify(file)).rejects.toThrow('is damaged');

  const tar = gunzipSync(whole);
  tar.write('worst', tar.indexOf('first'));
  writeFileSync(file, gzipSync(tar));
  await expect(verify(file)).rejects.toThrow('its checksums do not match');
});

test.each([
  ['an empty file', Buffer.alloc(0)],
  ['text', Buffer.from('id,winner\n'.repeat(100))],
  ['gzipped text', gzipSync('id,winner\n'.repeat(100))],
  ['an empty tar', gzipSync(Buffer.alloc(1024))],
])('%s is no archive of ours', async (_, content) => {
  const file = newFile();
  writeFileSync(file, content);
  await expect(verify(file)).rejects.toThrow('is not an archive that `agora backup` wrote');
});

test('a missing file is named', async () => {
  await expect(verify(newFile())).rejects.toThrow(/Cannot read .*a\.tar\.gz: ENOENT/);
});

test.each([
  ['format', { format: FORMAT + 1 }, TABLE],
  ['release', { agora: '999.0.0' }, TABLE],
  ['migration', {}, { kind: 'database', database: 'history', migrations: ['999-later'], sequences: [] }],
  ['collection', {}, { kind: 'collection', collection: 'later', indexes: [] }],
  ['kind of section', {}, { kind: 'later' }],
])('a later %s asks for an upgrade', async (_, head, about) => {
  await expect(verify(await written([{ ...ROWS, about }], head))).rejects.toThrow('Upgrade Agora.');
});
