/** This runs with the SDK's tests, because it needs a working bubblewrap, which a user's machine may lack. */
import { expect, test } from 'vitest';
import { sleeper } from '../testing/sleeper.ts';
import { useWorkbench } from '../testing/workbench.ts';

const open = useWorkbench();

test('what a command changes is saved, and a recorded command does not run again', async () => {
  const long = `${'ü'.repeat(100)}/-a b.txt`;
  const { call, files } = await open(
    { shell: true },
    { 'log.txt': 'one\n', 'old.txt': 'old', [long]: 'kept', empty: '' },
  );
  const command =
    'echo two >> log.txt; mkdir out; mv old.txt out/new.txt; ln log.txt twin; chmod 0 out; wc -l < log.txt';
  const outcome = await call('Bash', { command }, 'first');
  expect(outcome).toMatchObject({
    isError: false,
    text: expect.stringMatching(/^2\nExit code 0.*Deleted old.txt/s),
  });
  expect(await call('Bash', { command }, 'first')).toEqual(outcome);
  const log = 'one\ntwo\n';
  expect(await files()).toEqual({
    'log.txt': log,
    twin: log,
    'out/new.txt': 'old',
    [long]: 'kept',
    empty: '',
  });
});

test("others' edits during a command survive, and commands at once do not lose each other's", async () => {
  const { call, files, write } = await open({ shell: true }, { mine: '', theirs: 'before' });
  const sleep = sleeper();
  const calls = [`${sleep.command}; echo 1 >> mine`, 'echo 2 >> mine'].map((command) =>
    call('Bash', { command }),
  );
  await expect.poll(sleep.isRunning).toBe(true);
  await write('theirs', 'after');
  await write('new', 'too');
  sleep.end();
  await Promise.all(calls);
  expect(await files()).toEqual({ mine: '1\n2\n', theirs: 'after', new: 'too' });
});

test.each([
  ['is merged with an edit elsewhere in the file', 'sed -i s/a/A/ f', 'f', false, 'A\nb\nC\n'],
  ['is refused where it overlaps an edit', 'sed -i s/c/x/ f', 'f', true, 'a\nb\nC\n'],
  ['does not delete a file that was edited', 'mv f g', 'f', true, 'a\nb\nC\n'],
  ['does not replace a file that was created', 'echo mine > new', 'new', true, 'a\nb\nC\n'],
])("a command's change %s meanwhile", async (_, command, path, isError, content) => {
  const { call, files, write } = await open({ shell: true }, { f: 'a\nb\nc\n' });
  const sleep = sleeper();
  const pending = call('Bash', { command: `${command}; ${sleep.command}; true` });
  await expect.poll(sleep.isRunning).toBe(true);
  await write(path, 'a\nb\nC\n');
  sleep.end();
  expect(await pending).toMatchObject({ isError, text: expect.stringContaining(`"${path}"`) });
  expect(await files()).toEqual({ f: 'a\nb\nc\n', [path]: content });
});

test('links, pipes and bad names are not saved, and the outcome names them', async () => {
  const { call, files } = await open({ shell: true }, { notes: 'mine' });
  const command = `ln -sf /etc/ld.so.cache notes; ln -s /usr/bin folder; mkfifo pipe; touch 'a\\b' $'\\xff' fine`;
  const { text } = await call('Bash', { command });
  for (const name of ['notes', 'folder', 'pipe', 'a\\b', '\ufffd'])
    expect(text).toContain(`Not saved: ${JSON.stringify(name)}`);
  expect(await files()).toEqual({ notes: 'mine', fine: '' });
});

test.each([
  ['times out', { command: 'rm notes; sleep 50', timeout: 100 }, 'ran for more than 100 ms'],
  ['leaves too many files', { command: 'rm notes; touch {0..1000}' }, 'at most 1000 files'],
  ['is no command', { command: 'rm notes\0' }, 'NUL'],
])('a command that %s changes nothing', async (_, input, reason) => {
  const { call, files } = await open({ shell: true }, { notes: 'mine' });
  expect(await call('Bash', input)).toMatchObject({ isError: true, text: expect.stringContaining(reason) });
  expect(await files()).toEqual({ notes: 'mine' });
});

test('changes that the coordinator refuses are reported, and recorded as not saved', async () => {
  const { call, files, write } = await open({ shell: true });
  const sleep = sleeper();
  const input = { command: `${sleep.command}; echo mine > out` };
  const pending = call('Bash', input, 'clash');
  await expect.poll(sleep.isRunning).toBe(true);
  await write('out/theirs', 'first');
  sleep.end();
  expect(await pending).toMatchObject({
    isError: true,
    text: expect.stringContaining('both a file and a folder'),
  });
  expect(await call('Bash', input, 'clash')).toEqual(await pending);
  expect(await files()).toEqual({ 'out/theirs': 'first' });
});
