import { randomBytes } from 'node:crypto';
import { beforeEach, expect, test } from 'vitest';
import { MISSION_FILES, READ_FILE, RECORD_EFFECT } from '#contracts';
import { fetchFile } from '#kit';
import { must, registerWorker, startCoordinator, startMission, useServers } from './testing/harness.ts';

const { bus, db } = useServers();
beforeEach(async () => void (await startCoordinator()));

test('the squad shares its files, and an edit that is asked for again is made once', async () => {
  const { missionId, director } = await startMission({}, { 'in/list.txt': '\ufeffone\r\ntwo\r\n' });
  const edit = {
    file_path: '/mission/in/list.txt',
    old_string: 'one\ntwo',
    new_string: 'one\ntwo\n$& three',
  };
  await director.use('Edit', edit, 'same');
  await director.use('Edit', edit, 'same');

  const worker = await registerWorker(missionId);
  expect(await worker.use('Read', { file_path: './in/../in/list.txt' })).toBe(
    '1\tone\n2\ttwo\n3\t$& three\n',
  );
  expect(await worker.use('Glob', { pattern: '**/*.txt' })).toMatchObject({
    files: [{ path: 'in/list.txt' }],
  });
  expect(await worker.use('Grep', { pattern: 'TW.', glob: '*.txt', '-i': true })).toBe('in/list.txt:2:two\n');
  const stranger = await registerWorker();
  await expect(stranger.use('Read', { file_path: 'in/list.txt' })).rejects.toThrow('There is no file');
});

test('a path that leads out is refused by every file tool', async () => {
  const { missionId, director } = await startMission();
  for (const file_path of [
    '../x',
    '/etc/passwd',
    'a/../../x',
    '/mission/../x',
    '~/.ssh/id',
    'C:/x',
    '..\\x',
  ]) {
    for (const tool of ['Read', 'Write', 'Edit', 'Glob', 'Grep']) {
      const input = ['Glob', 'Grep'].includes(tool)
        ? { path: file_path, pattern: 'x' }
        : { file_path, content: '', old_string: 'a', new_string: 'b' };
      await expect(director.use(tool, input)).rejects.toThrow(/leads out of the mission's files|backslash/);
    }
  }
  expect(await db().files.countDocuments({ missionId })).toBe(0);
});

test('a very long line is read in parts, and the files of an ended mission stay as they are', async () => {
  const { missionId, director, steer } = await startMission({}, { 'one.json': `${'x'.repeat(12_000)}end` });
  expect(await director.use('Read', { file_path: 'one.json' })).toContain('offset 1 and column 12000');
  expect(await director.use('Read', { file_path: 'one.json', column: 12_000 })).toBe('1\tend\n');
  const worker = await registerWorker(missionId);
  await steer({ action: 'cancel' });
  await expect(worker.use('Write', { file_path: 'one.json', content: '' })).rejects.toThrow('has ended');
});

test('a large binary file comes back as it went in, and only unused chunks expire', async () => {
  const bytes = Buffer.concat([Buffer.from([0]), randomBytes(700_000)]);
  const { missionId, director } = await startMission(
    {},
    { 'a.bin': bytes, 'b.txt': 'same', 'c.txt': 'same' },
  );
  for (const file_path of ['b.txt', 'c.txt']) await director.use('Read', { file_path });
  await director.use('Write', { file_path: 'b.txt', content: 'other' });
  const file = await must(READ_FILE, { missionId, path: 'a.bin' });
  const fetched = await fetchFile(bus(), MISSION_FILES, missionId, file);
  expect(fetched.ok && fetched.value.equals(bytes)).toBe(true);
  await expect(director.use('Read', { file_path: 'a.bin' })).rejects.toThrow('is not text');

  const expiring = () => db().chunks.countDocuments({ missionId, expiresAt: { $exists: true } });
  expect(await expiring()).toBe(0);
  await director.use('Write', { file_path: 'c.txt', content: 'other' });
  expect(await expiring()).toBe(1);
});

test('what cannot be done to files is said, and changes none', async () => {
  const { missionId, director } = await startMission({}, { 'a/b.txt': `${'a'.repeat(40)}!\nx x` });
  await expect(director.use('Write', { file_path: 'a', content: '' })).rejects.toThrow(
    'both a file and a folder',
  );
  const edit = { file_path: 'a/b.txt', old_string: 'x', new_string: 'y' };
  await expect(director.use('Edit', edit)).rejects.toThrow('occurs 2 times');
  expect(await director.use('Grep', { pattern: '^(a+)+$' })).toBe('No line matches.');
  await expect(director.use('Grep', { pattern: '(' })).rejects.toThrow('unclosed group');
  const outcome = await must(RECORD_EFFECT, {
    lease: director.lease,
    callId: 'shell',
    summary: 'Bash',
    outcome: { text: 'ran', isError: false, endsTurn: false },
    written: [{ path: '../out', chunks: [], base: null }],
    deleted: [await must(READ_FILE, { missionId, path: 'a/b.txt' })],
  });
  expect(outcome).toMatchObject({
    isError: true,
    text: expect.stringContaining('No change to any file was saved'),
  });
  expect(await director.use('Read', { file_path: 'a/b.txt', offset: 2 })).toBe('2\tx x\n');
});

test('a file that is not UTF-8 is shown with a choice of encodings, and an edit keeps its other bytes', async () => {
  const latin = (text: string) => Buffer.from(text, 'latin1');
  const { missionId, director } = await startMission({}, { 'a.csv': latin('n=1\r\ncaf\xe9 \x80 5\r\n') });
  const [file_path, encoding] = ['a.csv', 'cp1252'];
  expect(await director.use('Read', { file_path })).toContain('Line 2 reads "café € 5" in windows-1252');
  expect(await director.use('Read', { file_path, encoding })).toBe('1\tn=1\n2\tcafé € 5\n');
  await expect(director.use('Read', { file_path, encoding: 'ansi' })).rejects.toThrow('not supported');
  await director.use('Edit', { file_path, old_string: 'n=1', new_string: 'n=2' });
  const edit = { file_path, old_string: '€ 5', new_string: '€ 6\n£ 7' };
  await expect(director.use('Edit', edit)).rejects.toThrow('Give the right one as encoding');
  await director.use('Edit', { ...edit, encoding });
  expect(
    await fetchFile(bus(), MISSION_FILES, missionId, await must(READ_FILE, { missionId, path: file_path })),
  ).toEqual({
    ok: true,
    value: latin('n=2\r\ncaf\xe9 \x80 6\r\n\xa3 7\r\n'),
  });
});

async function storedBytes(missionId: string, path: string) {
  const file = await fetchFile(bus(), MISSION_FILES, missionId, await must(READ_FILE, { missionId, path }));
  return file.ok && file.value;
}

test('Write keeps the encoding, the byte order mark and the line ends of the file that it replaces', async () => {
  const formats: [string, (text: string) => Buffer, string?][] = [
    ['marked', (text) => Buffer.from(`\ufeff${text}`)],
    ['le', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['be', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['unmarked', (text) => Buffer.from(text, 'utf16le'), 'utf-16le'],
    ['excel', (text) => Buffer.from(text, 'latin1'), 'windows-1252'],
    ['unix', (text) => Buffer.from(text.replaceAll('\r', ''))],
    ['mixed', (text) => Buffer.from(text.replace('b\r', 'b'))],
  ];
  const files = Object.fromEntries(formats.map(([name, encode]) => [name, encode('é\r\nb\r\nc\r\n')]));
  const { missionId, director } = await startMission({}, files);
  for (const [file_path, encode, encoding] of formats) {
    await director.use('Read', { file_path, encoding });
    for (const first of ['ü', 'ö']) {
      await director.use('Write', { file_path, content: `${first}\né\nb\nc\n` });
      expect(await storedBytes(missionId, file_path), file_path).toEqual(
        encode(`${first}\r\né\r\nb\r\nc\r\n`),
      );
    }
  }
});

test('Write refuses text that the encoding lacks or may lack, and converts a file only when asked', async () => {
  const [file_path, before] = ['a.csv', Buffer.from('café\n', 'latin1')];
  const { missionId, director } = await startMission({}, { [file_path]: before });
  const write = (content: string, encoding?: string) =>
    director.use('Write', { file_path, content, encoding });
  await director.use('Read', { file_path });
  await expect(write('thé\n')).rejects.toThrow('Give the right one as encoding');
  await director.use('Read', { file_path, encoding: 'windows-1252' });
  await expect(write('thé 茶\n')).rejects.toThrow('windows-1252 lacks "茶"');
  expect(await storedBytes(missionId, file_path)).toEqual(before);
  await write('thé 茶\n', 'utf-8');
  await write('thé\n');
  expect(await storedBytes(missionId, file_path)).toEqual(Buffer.from('thé\n'));
});
