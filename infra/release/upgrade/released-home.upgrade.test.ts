import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Mission } from '#testing/missions';
import { createSandbox, type Sandbox, type SandboxOptions } from '#testing/sandbox';
import { Tournament } from '#testing/tournaments';
import { type ScriptedModel, startScriptedModel } from '../../demo/scripted-model.ts';
import { KEY_VARIABLE } from '../../demo/scripted-roles.ts';
import { agentsFile, BOT_FILES, NOTES, QUESTION, scriptOf } from './testing/agents.ts';
import { buildRelease } from './testing/build-release.ts';
import {
  CHAT_PATH,
  type Contents,
  callA2a,
  clientOf,
  fillHome,
  sendA2a,
  TOKEN,
} from './testing/fill-home.ts';

let model: ScriptedModel;
let options: SandboxOptions;
let released: Sandbox;
let stored: Contents;

beforeAll(async () => {
  let isHeld = false;
  model = await startScriptedModel(scriptOf(() => isHeld));
  const env = { AGORA_TOKEN: TOKEN, AGORA_DRAIN_MS: '0', [KEY_VARIABLE]: 'dummy' };
  options = { agents: agentsFile(model.url), files: BOT_FILES, env };
  released = await createSandbox({ ...options, cliEntry: await buildRelease() });
  const run = released.up();
  await run.ready();
  stored = await fillHome(released, () => {
    isHeld = true;
  });
  run.process.kill();
  await run.exited;
  isHeld = false;
});

afterAll(() => Promise.all([released?.dispose(), model?.stop()]));

async function emptyHome(): Promise<Sandbox> {
  const sandbox = await createSandbox(options);
  onTestFinished(sandbox.dispose);
  return sandbox;
}

async function copyOfHome(): Promise<Sandbox> {
  const sandbox = await emptyHome();
  await execa`cp -a ${`${released.home}/.`} ${sandbox.home}`;
  return sandbox;
}

async function stateOfTask({ url }: Sandbox, id: string): Promise<string> {
  return (await callA2a(clientOf(url, stored.key.key), 'GetTask', { id })).status.state;
}

async function expectAnswers({ url }: Sandbox, prefix = '/'): Promise<void> {
  const answers = Object.entries(stored.answers).filter(([path]) => path.startsWith(prefix));
  expect(answers).not.toEqual([]);
  for (const [path, answer] of answers) {
    expect(await clientOf(url).json(path), path).toMatchObject(answer as object);
  }
}

async function expectWhole(sandbox: Sandbox): Promise<void> {
  const run = sandbox.up();
  await run.ready();
  const [operator, guest] = [clientOf(sandbox.url), clientOf(sandbox.url, stored.key.key)];
  expect(JSON.stringify(stored.chat)).toContain('Hello, square');
  expect((await operator.json<unknown[]>(CHAT_PATH)).slice(0, stored.chat.length)).toMatchObject(stored.chat);
  await expectAnswers(sandbox);
  expect(await stateOfTask(sandbox, stored.chatTaskId)).toBe('TASK_STATE_COMPLETED');

  const moved = await sendA2a(guest, [{ data: { column: 3, ply: 0 } }], stored.playTaskId);
  expect(moved.status.state).toBe('TASK_STATE_INPUT_REQUIRED');
  expect((await operator.detail(stored.playTaskId)).moves[0]).toBe(3);

  const mission = new Mission(operator, stored.missionId);
  expect((await mission.view()).questions).toMatchObject([{ question: QUESTION }]);
  await sendA2a(guest, [{ text: 'Make it Green' }], stored.missionId);
  expect(await mission.atRest()).toMatchObject({ pause: null, status: 'completed', result: 'It is Green.' });
  const fileText = async (path: string) => (await guest.get(`${mission.route}/files/${path}`)).text();
  expect(await fileText('notes.md')).toBe(NOTES.replace('Notes', 'Green'));
  expect(await fileText('data.csv')).toBe('a,b\n1,2\n');
  await expect.poll(() => stateOfTask(sandbox, stored.missionId)).toBe('TASK_STATE_COMPLETED');

  const tournament = new Tournament(operator, stored.tournamentId);
  await expect.poll(() => tournament.view()).toMatchObject({ status: 'finished' });
  await expect
    .poll(() => tournament.matches())
    .toMatchObject(Array(6).fill({ status: 'finished', rated: true }));

  expect(await operator.graded(await guest.start('random', 'greedy'))).toMatchObject({ status: 'finished' });
  expect(run.output()).not.toMatch(/ (warn|error) /);
}

test('a home of the released commit opens whole, and its work goes on', async () => {
  await expectWhole(await copyOfHome());
});

test('so does a backup that the released commit made while it ran', async () => {
  const sandbox = await emptyHome();
  expect(await sandbox.agora('restore', stored.backup)).toMatchObject({ exitCode: 0 });
  await expectWhole(sandbox);
});
