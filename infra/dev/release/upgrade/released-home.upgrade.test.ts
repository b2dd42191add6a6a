import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Key, Leaderboard, MatchSummary, Rating, System } from '#contracts';
import { Mission } from '#harness/missions';
import { createSandbox, type Sandbox, type SandboxOptions } from '#harness/sandbox';
import { Tournament } from '#harness/tournaments';
import { Book } from '../../../../services/analyst/book/book.ts';
import { levelOf } from '../../../../services/analyst/judge/level.ts';
import { Oracle } from '../../../../services/analyst/judge/oracle.ts';
import { Solver } from '../../../../services/analyst/solver/solver.ts';
import { type ScriptedModel, startScriptedModel } from '../../../cli/demo/scripted-model.ts';
import { KEY_VARIABLE } from '../../../cli/demo/scripted-roles.ts';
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

const oracle = new Oracle(new Solver(22), Book.read());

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

/** The release graded without levels. They are added in the background, and its other grades stay as they were. */
async function expectLevels(sandbox: Sandbox): Promise<void> {
  const operator = clientOf(sandbox.url);
  const ratings = () => operator.json<Rating[]>('/api/leaderboard');
  await expect
    .poll(async () => (await ratings()).filter((row) => row.tactical_games < row.games))
    .toEqual([]);
  // The release's bots play at random, and a game may have no position with a level, so the solver says what to expect.
  const { turns, moves } = await operator.detail(stored.matchIds[1]!);
  const levels = turns.map(({ ply }) => levelOf(oracle, moves.slice(0, ply)));
  expect(turns.map(({ level }) => level)).toEqual(levels);
  const minimax = (await ratings()).find(({ agent }) => agent === 'minimax');
  const hasTactics = turns.some(({ agent, level }) => agent === 'minimax' && (level ?? Infinity) <= 6);
  expect(minimax?.tactical_accuracy).toBe(hasTactics ? 1 : null);
  await expectAnswers(sandbox, '/api/history');
}

async function expectWhole(sandbox: Sandbox): Promise<void> {
  const run = sandbox.up();
  await run.ready();
  const [operator, guest] = [clientOf(sandbox.url), clientOf(sandbox.url, stored.key.key)];
  expect(JSON.stringify(stored.chat)).toContain('Hello, square');
  expect((await operator.json<unknown[]>(CHAT_PATH)).slice(0, stored.chat.length)).toMatchObject(stored.chat);
  await expectAnswers(sandbox);
  await expectLevels(sandbox);
  expect(await stateOfTask(sandbox, stored.chatTaskId)).toBe('TASK_STATE_COMPLETED');

  const moved = await sendA2a(guest, [{ data: { column: 3, ply: 0 } }], stored.playTaskId);
  expect(moved.status.state).toBe('TASK_STATE_INPUT_REQUIRED');
  expect((await operator.detail(stored.playTaskId)).moves[0]).toBe(3);
  const { game_id, seat_tokens } = stored.seated;
  const move = { seat_token: seat_tokens?.X, column: 3, ply: 0 };
  expect((await operator.post(`/api/game/${game_id}/move`, move)).status).toBe(200);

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

/** Starts a home whose store has lost data, and expects that to be said everywhere. */
async function startAfterLoss(sandbox: Sandbox, store: string, title: string): Promise<void> {
  const run = sandbox.up();
  await run.ready();
  const said = `${title} has lost data`;
  expect(run.output()).toContain(said);
  expect((await sandbox.agora('status')).stdout).toContain(said);
  const log = join(sandbox.home, 'logs', store === 'mongodb' ? 'squad-coordinator.log' : 'history.log');
  expect(await readFile(log, 'utf8')).toContain(said);
  const { store_losses } = await clientOf(sandbox.url).json<System>('/api/system');
  expect(new Set(store_losses.map((loss) => loss.store))).toEqual(new Set([store]));
}

async function homeWithout(store: string, title: string): Promise<Sandbox> {
  const sandbox = await copyOfHome();
  await rm(join(sandbox.home, store), { recursive: true });
  await startAfterLoss(sandbox, store, title);
  return sandbox;
}

/** New work is recorded, and the next start finds nothing more. */
async function expectRecovered(sandbox: Sandbox): Promise<void> {
  const operator = clientOf(sandbox.url);
  const match = await operator.graded(await operator.start('greedy', 'random'));
  const mission = await Mission.start(operator);
  await expect.poll(async () => (await mission.view()).questions).toHaveLength(1);
  await sandbox.agora('down');
  const run = sandbox.up();
  await run.ready();
  expect(await operator.detail(match.id)).toEqual(match);
  expect(run.output()).not.toContain('lost data');
  expect(JSON.parse((await sandbox.agora('status', '--json')).stdout).store_losses).toEqual([]);
}

test('without its postgres folder, history is rebuilt and the tournament finishes', async () => {
  const sandbox = await homeWithout('postgres', 'Postgres');
  await expectAnswers(sandbox, '/api/history');
  await expectLevels(sandbox);
  const operator = clientOf(sandbox.url);
  const tournament = new Tournament(operator, stored.tournamentId);
  await expect.poll(() => operator.json('/api/tournaments')).toMatchObject([{ status: 'finished' }]);
  await expect.poll(() => tournament.matches()).toMatchObject(Array(6).fill({ status: 'finished' }));
  expect(JSON.stringify(await operator.json<Leaderboard>('/api/leaderboard'))).toContain('minimax');
  await expectRecovered(sandbox);
});

test('without its nats folder, running matches, tournaments and their tasks end, and the rest stays', async () => {
  const sandbox = await homeWithout('nats', 'NATS');
  await expectAnswers(sandbox, '/api/history');
  await expectAnswers(sandbox, '/api/missions');
  const operator = clientOf(sandbox.url);
  const tournament = new Tournament(operator, stored.tournamentId);
  expect(await tournament.view()).toMatchObject({ status: 'cancelled', reason: 'NATS lost its events.' });
  const statuses = (await operator.json<MatchSummary[]>('/api/history')).map(({ status }) => status);
  expect(statuses.sort()).toEqual([...Array(6).fill('cancelled'), ...Array(4).fill('finished')]);
  expect(await operator.graded(stored.playTaskId)).toMatchObject({ status: 'cancelled', rated: false });
  await expectRecovered(sandbox);
});

test("without its mongodb folder, a mission's task fails, and its key pays only what it had spent", async () => {
  const sandbox = await homeWithout('mongodb', 'MongoDB');
  expect((await sandbox.agora('status')).stdout).toContain(stored.missionId);
  await expect.poll(() => stateOfTask(sandbox, stored.missionId)).toBe('TASK_STATE_FAILED');
  const { spentUsd } = stored.answers[`/api/missions/${stored.missionId}`] as { spentUsd: number };
  expect(spentUsd).toBeGreaterThan(0);
  expect(await clientOf(sandbox.url).json<Key[]>('/api/keys')).toMatchObject([
    { set_aside_usd: 0, spent_usd: expect.closeTo(spentUsd, 5) },
  ]);
  await expectRecovered(sandbox);
});

/** All the work is carried on to its end, and then one store is put back as the release left it. */
async function homeWithOlder(store: string, title: string): Promise<Sandbox> {
  const sandbox = await copyOfHome();
  await expectWhole(sandbox);
  await sandbox.agora('down');
  await rm(join(sandbox.home, store), { recursive: true });
  await execa`cp -a ${join(released.home, store)} ${sandbox.home}`;
  model.calls.length = 0;
  await startAfterLoss(sandbox, store, title);
  return sandbox;
}

test.each([
  ['postgres', 'Postgres'],
  ['nats', 'NATS'],
])('with an older %s folder, a tournament that has finished stays finished', async (store, title) => {
  const sandbox = await homeWithOlder(store, title);
  const tournament = new Tournament(clientOf(sandbox.url), stored.tournamentId);
  expect(await tournament.view()).toMatchObject({ status: 'finished' });
  expect(await tournament.matches()).toMatchObject(Array(6).fill({ status: 'finished', rated: true }));
  await expectRecovered(sandbox);
  expect(model.calls.filter((call) => call.model === 'player')).toEqual([]);
});

test('with an older mongodb folder, a mission that had gone on is paused, and can be resumed', async () => {
  const sandbox = await homeWithOlder('mongodb', 'MongoDB');
  const operator = clientOf(sandbox.url);
  const mission = new Mission(operator, stored.missionId);
  expect((await mission.view()).pause?.detail).toContain('MongoDB lost its latest steps');
  await mission.resume();
  await operator.post(`${mission.route}/answer`, { answer: 'Make it Blue' });
  expect(await mission.atRest()).toMatchObject({ status: 'completed', result: 'It is Blue.' });
  await expectRecovered(sandbox);
});
