import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '#harness/run';
import { packageRoot } from '../../kit/package-root.ts';
import { lockHolder, tryLock } from './lock.js';

const CONTENDER = `
  const { tryLock } = await import(process.argv[1]);
  process.on('message', () => process.send(tryLock(process.argv[2]) !== null));
  process.send('listening');
`;

async function startContender(folder: string) {
  const args = [
    '--input-type=module',
    '-e',
    CONTENDER,
    join(packageRoot, 'dist/infra/stack/process/lock.js'),
    folder,
  ];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  onTestFinished(() => void child.kill());
  await once(child, 'message');
  return child;
}

test('a lock is held until it is released, and leaves no pile of claims', () => {
  const folder = scratchFolder('lock');
  for (let round = 0; round < 5; round++) {
    const lock = tryLock(folder);
    expect(lockHolder(folder)?.pid).toBe(process.pid);
    expect(tryLock(folder)).toBeNull();
    lock?.release();
    expect(lockHolder(folder)).toBeNull();
  }
  expect(readdirSync(folder)).toHaveLength(2);
});

test('a process that only reuses the holder’s pid holds nothing', () => {
  const folder = scratchFolder('lock');
  symlinkSync(JSON.stringify({ pid: process.pid, started: 'long ago' }), join(folder, '1'));
  expect(tryLock(folder)).not.toBeNull();
});

test('each time the holder is killed, exactly one contender takes over', async () => {
  const folder = scratchFolder('lock');
  let contenders = await Promise.all(Array.from({ length: 6 }, () => startContender(folder)));
  while (contenders.length > 1) {
    const answers = contenders.map((child) => once(child, 'message'));
    for (const child of contenders) child.send('go');
    const won = (await Promise.all(answers)).map(([answer]) => answer);
    const [winner, ...others] = contenders.filter((_, index) => won[index]);
    expect(others).toEqual([]);

    winner!.kill('SIGKILL');
    await once(winner!, 'exit');
    contenders = contenders.filter((child) => child !== winner);
  }
});
