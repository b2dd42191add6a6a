import { readdirSync } from 'node:fs';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '#harness/run';
import { createSandbox } from '#harness/sandbox';
import { until } from '#harness/squads';
import { familyOf } from '../../stack/process/family.ts';
import { identify, isRunning } from '../../stack/process/identity.js';
import { CLI_ENTRY } from '../../stack/services.ts';

const SLOW = { timeout: 180_000 };

/** Plays it for a user whose own settings would break it, if it took any notice of them. */
async function startDemo(...flags: string[]) {
  const temporary = scratchFolder('tmp');
  const sandbox = await createSandbox({
    agents: 'not: [valid',
    env: { TMPDIR: temporary, NATS_URL: 'not-an-address', MONGODB_URL: 'not-an-address', AGORA_TOKEN: 'x' },
  });
  const { dir: cwd, env, home } = sandbox;
  const demo = execa(process.execPath, [CLI_ENTRY, 'demo', 'squad', ...flags], {
    cwd,
    env,
    extendEnv: false,
    all: true,
    reject: false,
  });
  onTestFinished(async () => {
    demo.kill('SIGTERM');
    await demo;
    await sandbox.dispose();
  });
  let output = '';
  demo.all.on('data', (chunk) => {
    output += chunk;
  });

  return {
    async printed(text: string): Promise<string> {
      await until(() => output.includes(text) || demo.exitCode !== null);
      expect(output).toContain(text);
      return output;
    },
    /** Ctrl+C, which must leave no process and no file. Gives the exit code. */
    async interrupt(): Promise<number | undefined> {
      const family = familyOf(demo.pid ?? Number.NaN).flatMap(({ pid }) => identify(pid) ?? []);
      expect(family.length).toBeGreaterThan(5);
      demo.kill('SIGINT');
      const { exitCode } = await demo;
      await expect.poll(() => family.filter(isRunning)).toEqual([]);
      expect([...readdirSync(temporary), ...readdirSync(home)]).toEqual([]);
      return exitCode;
    },
  };
}

test('`agora demo squad` kills the researcher, resumes it, and completes the mission', SLOW, async () => {
  const demo = await startDemo('--fast', '--keep');
  const output = await demo.printed('The stack stays up');

  const story = [
    /^This demo is SCRIPTED/,
    /Dashboard +http:/,
    /MongoDB Compass +mongodb:/,
    /Spawned researcher-1/,
    /Spawned writer-1/,
    /researcher-1 +Checkpoint saved: seats_counted/,
    /SIGKILL to (runner-\d)/,
    /"_id": "\w{24}"/,
    /"nextAction": "Add the openings to notes.md"/,
    /researcher-1 +Resuming from checkpoint \(seats_counted\)/,
    /(?!\1)runner-\d \(pid \d+\) has taken over/,
    /writer-1 +Write report.md/,
    /The mission is completed/,
    /Moving first, rook won 7 of 8/,
    /Against an opening in the centre, it won 1 of 5/,
    /That was SCRIPTED/,
  ];
  expect(output).toMatch(new RegExp(story.map(({ source }) => source).join('.*?'), 's'));

  const [, dashboard = ''] = /Dashboard +(\S+)/.exec(output) ?? [];
  const missions = await (await fetch(new URL('/api/missions', dashboard))).json();
  expect(missions).toContainEqual(expect.objectContaining({ status: 'completed', agentCount: 3 }));
  expect(await demo.interrupt()).toBe(0);
});

test('Ctrl+C before the end removes its stack, and is no success', SLOW, async () => {
  const demo = await startDemo();
  await demo.printed('MongoDB Compass');
  expect(await demo.interrupt()).toBe(130);
});
