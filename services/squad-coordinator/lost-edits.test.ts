import { randomUUID } from 'node:crypto';
import { beforeEach, expect, test } from 'vitest';
import { MISSION_FILES, READ_FILE, RECORD_EFFECT } from '#contracts';
import { stageFile } from '#kit';
import {
  type Actor,
  must,
  registerWorker,
  startCoordinator,
  startMission,
  useServers,
} from './testing/harness.ts';

const { bus, db } = useServers();
let coordinator: Awaited<ReturnType<typeof startCoordinator>>;
beforeEach(async () => {
  coordinator = await startCoordinator();
});

const file_path = 'notes.md';
const read = async (actor: Actor, part = {}) =>
  (await actor.use('Read', { file_path, ...part })).replace(/^\d+\t/gm, '');
const write = (actor: Actor, content: string) => actor.use('Write', { file_path, content });
const edit = (actor: Actor, old_string: string, new_string: string) =>
  actor.use('Edit', { file_path, old_string, new_string });

/** The Director, and an outside worker who has read the file. */
async function twoWriters(content = 'a\nb\nc\nd\ne\n') {
  const mission = await startMission({}, { [file_path]: content });
  const worker = await registerWorker(mission.missionId);
  await read(worker);
  return { ...mission, worker };
}

test('a Write from a stale read is refused, with what changed and by whom, until the file is read again', async () => {
  const { director, worker } = await twoWriters('# Notes\n');
  await read(director);
  await write(director, '# Notes\nfrom A\n');
  await coordinator.stop();
  await startCoordinator();
  for (let tries = 0; tries < 2; tries++)
    await expect(write(worker, '# Notes\nfrom B\n')).rejects.toThrow(/changed by director.*\+from A/s);
  expect(await read(worker)).toBe('# Notes\nfrom A\n');
  expect(await write(worker, '# Notes\nfrom A\nfrom B\n')).toEqual({ success: true });
  expect(await write(worker, 'mine\n')).toEqual({ success: true });
});

test('changes that do not overlap are merged, also when the writer goes on from its own text', async () => {
  const { director, worker } = await twoWriters();
  await edit(director, 'a', 'A');
  expect((await write(worker, 'a\nb\nc\nd\nE\n')).note).toMatch(/director.*-a\n\+A.*merged/s);
  await write(worker, 'a\nb\nC\nd\nE\n');
  expect(await read(director)).toBe('A\nb\nC\nd\nE\n');
});

test("neither an Edit nor a glance at one line counts as having seen another's change", async () => {
  const { director, worker } = await twoWriters();
  await edit(director, 'c', 'C');
  await edit(worker, 'e', 'E');
  await read(worker, { limit: 1 });
  await read(worker, { offset: 5 });
  await expect(write(worker, 'a\nb\nmine\nd\nE\n')).rejects.toThrow('changed by director meanwhile');
  await read(worker, { offset: 2 });
  expect(await write(worker, 'mine\n')).toEqual({ success: true });
});

test('a file that was never read is not replaced, even one stored before versions were kept', async () => {
  const { missionId, director } = await twoWriters();
  await db().fileLogs.deleteMany({ missionId });
  await expect(write(director, 'mine\n')).rejects.toThrow('written by the user, and you have not read it');
  await edit(director, 'a', 'A');
  await expect(write(director, 'mine\n')).rejects.toThrow('have not read it');
  await read(director);
  expect(await write(director, 'mine\n')).toEqual({ success: true });
});

test('a Write whose starting version has expired is refused', async () => {
  const { missionId, director, worker } = await twoWriters();
  await edit(director, 'a', 'A');
  await db().chunks.deleteMany({ missionId, expiresAt: { $exists: true } });
  await expect(write(worker, 'a\nb\nc\nd\nE\n')).rejects.toThrow('changed by director');
});

test("a Write does not undo another's deletion unawares", async () => {
  const { missionId, director, worker } = await twoWriters();
  await must(RECORD_EFFECT, {
    lease: director.lease,
    callId: 'rm',
    summary: 'Bash',
    outcome: { text: '', isError: false, endsTurn: false },
    written: [],
    deleted: [await must(READ_FILE, { missionId, path: file_path })],
  });
  await expect(write(worker, 'back\n')).rejects.toThrow('deleted by director');
  await expect(read(worker)).rejects.toThrow('There is no file');
  expect(await write(worker, 'back\n')).toEqual({ success: true });
});

test("a command's change is merged with an Edit that was made while it ran, unless they overlap", async () => {
  const { missionId, director, worker } = await twoWriters();
  const { chunks: base } = await must(READ_FILE, { missionId, path: file_path });
  const finishCommand = async (content: string) => {
    const staged = await stageFile(bus(), MISSION_FILES, missionId, file_path, Buffer.from(content));
    return must(RECORD_EFFECT, {
      lease: director.lease,
      callId: randomUUID(),
      summary: 'Bash',
      outcome: { text: '', isError: false, endsTurn: false },
      written: staged.ok ? [{ ...staged.value, base }] : [],
      deleted: [],
    });
  };
  await edit(worker, 'e', 'E');
  expect(await finishCommand('a\nb\nc\nd\nx\n')).toMatchObject({
    isError: true,
    text: expect.stringMatching(/\+E.*cannot be merged/s),
  });
  expect(await finishCommand('A\nb\nc\nd\ne\n')).toMatchObject({ isError: false });
  expect(await read(worker)).toBe('A\nb\nc\nd\nE\n');
});

test('an upload replaces a file only when told to, and an agent that read the old one is told', async () => {
  const { missionId, worker, steer } = await twoWriters();
  const upload = async (content: string, replace?: boolean) => {
    const staged = await stageFile(bus(), MISSION_FILES, missionId, file_path, Buffer.from(content));
    return steer({ action: 'upload', files: staged.ok ? [staged.value] : [], replace });
  };
  await write(worker, 'work\n');
  await upload('work\n');
  await expect(upload('new\n')).rejects.toThrow(/^409 This would replace "notes.md" \(last written by \w/);
  await upload('new\n', true);
  await expect(write(worker, 'more work\n')).rejects.toThrow('changed by the user');
});
