import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '#harness/sandbox';
import { packageRoot } from '#kit';
import { CLI_ENTRY } from '../../stack/services.ts';

const read = (path: string) => readFileSync(join(packageRoot, path), 'utf8');

test("the guide's CI script passes the example bot, and stops its stack", async () => {
  const script = /```sh\n(.*?)```/s.exec(read('docs/guides/gate-a-bot-in-ci.md'))?.[1] ?? '';
  // `python3` may be a version manager's script, which is slow to start for each of the bot's answers.
  const python = (await execa('python3', ['-c', 'import sys; print(sys.executable)'])).stdout;
  const { dir, env, url, dispose } = await createSandbox({
    agents: JSON.stringify({ agents: { mine: { kind: 'command', command: [python, 'bot.py'] } } }),
    files: {
      'bot.py': read('examples/bot.py'),
      'bin/agora': `#!/bin/sh\nexec '${process.execPath}' '${CLI_ENTRY}' "$@"\n`,
    },
  });
  onTestFinished(dispose);

  const result = await execa('sh', ['-c', script], {
    cwd: dir,
    env: { ...env, PATH: `${join(dir, 'bin')}:${env.PATH}` },
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
  });
  expect(result).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('--require not-worse is met.'),
  });
  await expect(fetch(url)).rejects.toThrow('fetch failed');
}, 120_000);
