import { beforeEach, expect, test } from 'vitest';
import { type Actor, registerWorker, startCoordinator, startMission, useServers } from './testing/harness.ts';

useServers();
beforeEach(async () => void (await startCoordinator()));

async function allPages(actor: Actor, tool: string, input: object, key: string): Promise<unknown[]> {
  const pages = [await actor.use(tool, input)];
  while (pages.at(-1).nextOffset) {
    const offset = pages.at(-1).nextOffset;
    pages.push(await actor.use(tool, { ...input, offset }));
    expect(pages.at(-1).nextOffset, `${tool} gave the same page again`).not.toBe(offset);
  }
  expect(pages.length).toBeGreaterThan(1);
  return pages.flatMap((page) => page[key]);
}

test('Grep names the files that it skipped or may have misread, and says when it searched none', async () => {
  const files = { 'a.txt': 'café\n', 'b.bin': 'café\0', 'c.csv': Buffer.from('café\n', 'latin1') };
  const { director } = await startMission({}, files);
  const grep = (input: object) => director.use('Grep', { pattern: 'café', ...input });
  expect(await grep({})).toMatch(/^a.txt:1:café\nNot searched.*"b.bin"\.\n.*not valid UTF-8.*"c.csv"\.$/);
  expect(await grep({ path: 'c.csv', encoding: 'windows-1252' })).toBe('c.csv:1:café\n');
  expect(await grep({ glob: '*.py' })).toBe('No file matches the glob.');
  await expect(grep({ path: 'src' })).rejects.toThrow('no file or folder "src"');
});

test('Grep gives context, counts and names, and pages through every match', async () => {
  const many = Array.from({ length: 3000 }, (_, number) => `hit ${number}`);
  const { director } = await startMission({}, { few: 'a\nb\nc\n', many: many.join('\n') });
  expect(await director.use('Grep', { pattern: 'b', '-C': 1 })).toBe('few-1-a\nfew:2:b\nfew-3-c\n');
  expect(await director.use('Grep', { pattern: '.', output_mode: 'count' })).toBe('few:3\nmany:3000\n');
  expect(await director.use('Grep', { pattern: 'hit', output_mode: 'files_with_matches' })).toBe('many\n');
  const found: string[] = [];
  for (let offset = 0; !Number.isNaN(offset); ) {
    const page: string = await director.use('Grep', { pattern: 'hit', offset });
    found.push(...(page.match(/hit \d+/g) ?? []));
    offset = Number(/Go on with offset (\d+)/.exec(page)?.[1]);
  }
  expect(found).toEqual(many);
});

test('Glob pages through every file, and says that more match in folders below', async () => {
  const paths = Array.from({ length: 70 }, (_, number) => `in/${`${number}`.padStart(200, '0')}.md`);
  const { director } = await startMission({}, Object.fromEntries(paths.map((path) => [path, ''])));
  expect(await allPages(director, 'Glob', { pattern: '**' }, 'files')).toEqual(
    paths.map((path) => ({ path, size: 0 })),
  );
  expect(await director.use('Glob', { pattern: '*.md' })).toMatchObject({
    count: 0,
    note: expect.stringMatching(/^70 more/),
  });
});

test('tasks, an inbox and a thread can be paged to their ends', async () => {
  const { missionId, director } = await startMission();
  const worker = await registerWorker(missionId);
  let threadId: string | undefined;
  for (let number = 0; number < 40; number++) {
    await director.use('createTask', { title: `${number}`.padEnd(200, '.'), description: 'Do it.' });
    ({ threadId } = await director.use('sendMessage', {
      to: worker.agentId,
      content: `${number}`,
      threadId,
    }));
  }
  for (const [tool, key] of [
    ['listTasks', 'tasks'],
    ['checkInbox', 'notifications'],
    ['getThread', 'messages'],
  ] as const) {
    const items = await allPages(worker, tool, { threadId }, key);
    expect([items.length, new Set(items.map((item) => JSON.stringify(item))).size]).toEqual([40, 40]);
  }
});

test("Grep applies each of Claude Code's arguments, and Grep and Glob refuse any that they lack", async () => {
  const files = { 'a.py': 'é\r\nf(1,\r\n  2)\r\nz\r\n', 'src/b.tsx': 'f(3) f(4)\n', 'c.md': 'f(5)\n' };
  const { director } = await startMission({}, files);
  const grep = (input: object) => director.use('Grep', { pattern: 'f\\(.*?\\)', ...input });
  expect(await grep({ type: 'ts' })).toBe('src/b.tsx:1:f(3) f(4)\n');
  expect(await grep({ type: 'ts', glob: '*.md' })).toBe('No file matches the glob and the type.');
  await expect(grep({ type: 'constructor' })).rejects.toThrow(/Use glob.* py, /);
  expect(await grep({ glob: '*.md,*.py' })).toContain('{a,b}');
  expect(await grep({ type: 'ts', '-o': true, '-n': false })).toBe('src/b.tsx:f(3)\nsrc/b.tsx:f(4)\n');
  const spanning = { type: 'py', multiline: true };
  expect(await grep(spanning)).toBe('a.py:2:f(1,\na.py:3:  2)\n');
  expect(await grep({ ...spanning, output_mode: 'count' })).toBe('a.py:1\n');
  expect(await grep({ ...spanning, pattern: '^F.1,\\n', '-i': true, context: 1 })).toBe(
    'a.py-1-é\na.py:2:f(1,\na.py-3-  2)\n',
  );
  expect(await grep({ pattern: '2', '-A': 1, '-B': 2, offset: 1, head_limit: 2 })).toBe(
    'a.py-2-f(1,\na.py:3:  2)\nThere are more. Go on with offset 3.',
  );
  await expect(grep({ ...spanning, pattern: ',\\r\\n' })).rejects.toThrow('any line end');
  await expect(grep({ ...spanning, '-o': true })).rejects.toThrow('-o cannot');
  await expect(grep({ '-v': true })).rejects.toThrow(/Grep has no argument "-v".*multiline/);
  await expect(director.use('Glob', { pattern: '*', type: 'py' })).rejects.toThrow('no argument "type"');
});
