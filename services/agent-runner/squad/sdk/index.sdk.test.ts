import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { toolNamesFor } from '#contracts';
import { scratchFolder } from '#harness/run';
import { callTool, type View } from '../../../../infra/cli/demo/scripted-model.ts';
import { isRunning } from '../../process/testing/processes.ts';
import { SquadHarness } from '../testing/index.ts';
import { complete, delegate, handIn, heldReply, inOrder, saveCheckpoint } from '../testing/scripts.ts';

const KEY = 'dummy-key-of-the-runner';
const TOKEN = 'dummy-token-of-the-researcher';
const PLANTED = 'Planted on the host';
const ASK = callTool('askUser', { question: 'And now?' });
const CREATE_TASK = callTool('createTask', { title: 'Only once', description: '' });
const BAD_KEY = { status: 401, message: 'invalid x-api-key' };
const RESUME = { action: 'resume', limits: {} } as const;

const hostHome = scratchFolder('host-home');
mkdirSync(join(hostHome, '.claude'));
for (const file of ['CLAUDE.md', '.claude/CLAUDE.md']) writeFileSync(join(hostHome, file), PLANTED);

const harness = new SquadHarness({
  configure: (ANTHROPIC_BASE_URL) => ({
    role: { model: 'sonnet', env: { ANTHROPIC_BASE_URL } },
    squad: { director: {}, researcher: { env: { ANTHROPIC_BASE_URL, CLAUDE_CODE_OAUTH_TOKEN: TOKEN } } },
  }),
  env: { ANTHROPIC_API_KEY: KEY, HOME: hostHome, CLAUDE_CONFIG_DIR: join(hostHome, '.claude') },
});

/** Gives the id of the SDK's process that this test started last. */
function watchSdkProcess(): () => number {
  const children: ChildProcess[] = [];
  const keep = (message: unknown): void => void children.push((message as { process: ChildProcess }).process);
  subscribe('child_process', keep);
  onTestFinished(() => void unsubscribe('child_process', keep));
  return () => {
    const pid = children.findLast(({ spawnfile }) => spawnfile?.endsWith('/claude'))?.pid;
    if (!pid) throw new Error('The SDK has not started.');
    return pid;
  };
}

test("the model is offered exactly our tools, and sees none of the host's files", async () => {
  // The SDK's folder is made in here, and Claude Code looks for instructions in every folder above its own.
  vi.stubEnv('TMPDIR', hostHome);
  // Short, since a notice shows only the start of a mail.
  const mention = `@${join(hostHome, 'CLAUDE.md')}`;
  const held = heldReply(callTool('listTasks'));
  const mission = await harness.start(inOrder(held.script, ASK, complete('Done.')));
  await held.arrived;
  await mission.steer({ action: 'amend', goal: `${mention} 1` });
  held.release();
  await mission.atRest();
  await mission.steer({ action: 'answer', answer: `${mention} 2` });
  await mission.atRest();

  const [, during, after] = mission.calls;
  const ours = toolNamesFor({ type: 'director' }).map((name) => `mcp__squad__${name}`);
  expect(after?.offeredTools.toSorted()).toEqual(ours.toSorted());
  expect(during?.newText).toContain(`${mention} 1`);
  expect(after?.newText).toContain(`${mention} 2`);
  for (const { body } of mission.calls) expect(body).not.toContain(PLANTED);
});

test("the SDK's process holds no key, and it and its home are gone after the turn", async () => {
  const sdkPid = watchSdkProcess();
  const held = heldReply(ASK);
  const mission = await harness.start(held.script);
  await held.arrived;
  const pid = sdkPid();
  const { stdout: described } = await execa('ps', ['eww', '-p', String(pid)]);
  const [home = '', proxyUrl] = ['HOME', 'ANTHROPIC_BASE_URL'].map(
    (name) => new RegExp(` ${name}=(\\S+)`).exec(described)?.[1],
  );
  const homeExisted = existsSync(home);
  const stranger = await fetch(`${proxyUrl}/v1/messages`, { method: 'POST', body: mission.calls[0]?.body });
  held.release();
  await mission.atRest();

  expect(described).toContain('ANTHROPIC_API_KEY=agora-');
  expect(described).not.toContain(KEY);
  expect(stranger.status).toBe(401);
  expect(mission.calls.map(({ headers }) => headers['x-api-key'])).toEqual([KEY]);
  expect([homeExisted, existsSync(home), isRunning(pid)]).toEqual([true, false, false]);
});

test('a researcher searches the web on a subscription token, and every call costs its list price', async () => {
  const usage = { input: 1000, output: 100, cacheRead: 10_000 };
  const usdPerCall = (1000 * 2 + 100 * 10 + 10_000 * 0.1) / 1e6;
  const isSearch = ({ tools }: View): boolean => tools.includes('web_search');
  const mission = await harness.start((view) => {
    if (isSearch(view)) return { text: 'Minimax is old.', usage: { ...usage, webSearches: 3 } };
    if (view.role === 'director') return { ...delegate(view, ['researcher']), usage };
    // The search is a conversation of its own, which the harness finds by the goal.
    const query = /mission-mark-\S{36}/.exec(view.userText)?.[0];
    const found = view.lastResult('WebSearch');
    return { ...(found ? handIn(view, found.text) : callTool('WebSearch', { query })), usage };
  });

  const { result, spentUsd } = await mission.atRest();
  expect(result).toContain('Minimax is old.');
  expect(spentUsd).toBeCloseTo(mission.calls.length * usdPerCall + 0.03, 6);
  const [call] = mission.callsOf('researcher');
  expect(call?.offeredTools.filter((name) => !name.startsWith('mcp__squad__'))).toEqual(['WebSearch']);
  expect(call?.headers).toMatchObject({
    authorization: `Bearer ${TOKEN}`,
    'anthropic-beta': expect.stringContaining('oauth'),
  });
  expect(call?.headers).not.toHaveProperty('x-api-key');
});

test('a call whose result was never stored gets its recorded one, and has no second effect', async () => {
  const mission = await harness.start(inOrder(CREATE_TASK, BAD_KEY, ASK));
  await mission.atRest();
  await harness.tearTranscript(mission.directorId);
  await mission.steer(RESUME);
  await mission.atRest();

  expect(await mission.tasks()).toHaveLength(1);
  expect(mission.calls[2]?.results).toHaveLength(1);
  expect(mission.calls[2]?.results).toEqual(mission.calls[1]?.results);
});

test('a reply that breaks off runs no tool, and the model hears nothing of it', async () => {
  const mission = await harness.start(
    inOrder(callTool('listTasks'), { ...CREATE_TASK, breaksOff: 'error' }, ASK),
  );
  await mission.atRest();

  expect(await mission.tasks()).toEqual([]);
  expect(await mission.activity()).toContainEqual(expect.stringMatching(/^delayed: .*broke off/));
  expect(mission.calls[2]?.results).toMatchObject([{ name: 'listTasks' }]);
  expect(JSON.stringify(mission.calls[2]?.steps)).not.toMatch(/API Error|Agora ends|Overloaded/);
});

test('a request that is refused in every form pauses the mission, with no other model tried', async () => {
  const mission = await harness.start(() => ({ status: 400, message: 'Not like this.' }));
  expect(await mission.atRest()).toMatchObject({ pause: { reason: 'provider' }, spentUsd: 0 });
  expect(new Set(mission.calls.map(({ model }) => model)).size).toBe(1);
});

test("the death of the SDK's process ends its model call, and the agent goes on", async () => {
  const sdkPid = watchSdkProcess();
  const held = heldReply(CREATE_TASK);
  const mission = await harness.start(inOrder(held.script, complete('Done.')));
  await held.arrived;
  process.kill(sdkPid(), 'SIGKILL');

  expect(await mission.atRest()).toMatchObject({ status: 'completed', turnsUsed: 2 });
  expect(mission.calls[0]?.signal.aborted).toBe(true);
  expect(await mission.activity()).toContainEqual(expect.stringMatching(/^lost: The Claude Agent SDK/));
});

test('a transcript that the SDK cannot resume falls back to the checkpoint', async () => {
  const mission = await harness.start(inOrder(saveCheckpoint('Paint the fence'), BAD_KEY, complete('Done.')));
  await mission.atRest();
  await harness.replaceTranscript(mission.directorId, '{"type":"unheard-of","uuid":"1"}\n');
  await mission.steer(RESUME);

  expect(await mission.atRest()).toMatchObject({ status: 'completed' });
  expect(mission.calls[2]?.results).toEqual([]);
  expect(mission.calls[2]?.userText).toContain('Paint the fence');
});

test.each([
  ['refusal', 'refused to answer'],
  ['max_tokens', 'Raise CLAUDE_CODE_MAX_OUTPUT_TOKENS'],
])('replies that stop for %s pause the mission with their cause', async (stopReason, cause) => {
  const mission = await harness.start(() => ({ text: 'Let me', stopReason }));
  expect(await mission.atRest()).toMatchObject({
    pause: { reason: 'provider', detail: expect.stringContaining(cause) },
    turnsUsed: 1,
  });
});
