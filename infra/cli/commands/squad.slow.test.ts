import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import type { MissionSummary } from '#contracts';
import { createSandbox, type Sandbox } from '#harness/sandbox';
import { agentRunner } from '../../../services/agent-runner/app.ts';
import {
  type SquadServices,
  startSquadServices,
  useTool,
} from '../../../services/gateway/testing/squad-services.ts';
import { CLI_ENTRY } from '../../stack/services.ts';
import {
  callTool,
  type Reply,
  type ScriptedModel,
  startScriptedModel,
  type View,
} from '../demo/scripted-model.ts';

const TOKEN = 'a-token-for-the-squad-tests';
const CHECKPOINT = {
  summary: { goal: 'Write', completed: ['outline'], pending: [], decisions: [] },
  resumePointer: { nextAction: 'Finish', phase: 'outlined' },
};

/** The calls that the model holds back, each as the function that lets it answer. */
const held: (() => void)[] = [];

async function script(view: View): Promise<Reply> {
  if (view.role === 'director') return view.userText.includes('Ask me') ? ask(view) : direct(view);
  const [task] = view.tasks;
  if (!task) return callTool('waitForMail');
  if (!view.hasCalled('checkpoint')) return callTool('checkpoint', CHECKPOINT);
  if (!view.hasCalled('Write')) {
    if (task.title === 'Slowly') await new Promise<void>((release) => held.push(release));
    return callTool('Write', { file_path: 'out/report.md', content: 'Seven columns.' });
  }
  if (task.title === 'Fail') return callTool('failTask', { taskId: task.taskId, reason: 'No board.' });
  return callTool('completeTask', { taskId: task.taskId, result: 'It is written.' });
}

function direct(view: View): Reply {
  const taskId = view.lastResult('createTask')?.json.taskId;
  if (!taskId)
    return { text: 'Planning\u001b[2J', ...callTool('createTask', { title: 'Draft', description: '' }) };
  if (!view.hasCalled('spawnSpecialist')) return callTool('spawnSpecialist', { type: 'writer', taskId });
  if (view.mail.length === 0) return callTool('waitForMail');
  return callTool('completeMission', { result: '# Report\n\n  Done\u001b[2J' });
}

function ask(view: View): Reply {
  if (!view.hasCalled('askUser')) return callTool('askUser', { question: 'Which colour?' });
  const [answer] = view.unreadMail;
  if (answer) return callTool('readMessage', { messageId: answer.messageId });
  return callTool('completeMission', {
    result: `You chose ${view.lastResult('readMessage')?.json.content}.`,
  });
}

let model: ScriptedModel;
let squads: SquadServices;
let sandbox: Sandbox;

beforeAll(async () => {
  [model, squads] = await Promise.all([startScriptedModel(script), startSquadServices(TOKEN)]);
  const api = `kind: api, provider: openai-compatible, base_url: "${model.url}/v1", model: scripted`;
  sandbox = await createSandbox({
    env: { AGORA_TOKEN: TOKEN, AGORA_PORT: new URL(squads.url).port },
    files: { 'given/notes.md': 'Notes', 'given/.git/HEAD': '' },
    agents: `
agents:
  scripted: { ${api}, price: { input: 1, output: 1 } }
  keyless: { ${api}, api_key_env: ANALYST_KEY }
squad:
  default: { agent: scripted }
  analyst: { agent: keyless }
`,
  });
  await squads.start(agentRunner, {
    ...sandbox.env,
    AGORA_CONFIG: join(sandbox.dir, 'agora.yaml'),
    AGORA_DRAIN_MS: '0',
  });
  await vi.waitUntil(async () => (await squads.ok('GET /api/squad/roles'))[0].problem === null, 30_000);
});

afterAll(async () => {
  await squads?.stop();
  await Promise.all([model?.stop(), sandbox?.dispose()]);
});

function background(command: string[], env = {}) {
  const child = execa({
    cwd: sandbox.dir,
    env: { ...sandbox.env, ...env },
    extendEnv: false,
    reject: false,
    all: true,
  })`${command}`;
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  child.all.on('data', (chunk) => {
    output += chunk;
  });
  const printed = async (pattern: RegExp) => {
    await expect.poll(() => output).toMatch(pattern);
    return pattern.exec(output)?.[1] ?? '';
  };
  return { child, printed };
}

const agora = (...args: string[]) => [process.execPath, CLI_ENTRY, ...args];

test('a Director narrates its squad, goes on after a limit, and its files can be saved', async () => {
  const director = background(agora('director', 'Write a report', '--files', 'given', '--max-turns', '1'));
  const goOn = await director.printed(/To go on: agora (mission resume \S+ --max-turns 2)\n/);
  const id = goOn.split(' ')[2]!;
  expect((await sandbox.agora('mission', 'resume', id, '--max-turns', '50')).stdout).toContain('is running');
  const { exitCode, stdout, stderr } = await director.child;
  expect(exitCode).toBe(0);
  expect(stderr).toContain('Copying 1 file from given.\nLeft out (version control or packages): .git\n');
  for (const line of [
    /director +Spawned writer-1/,
    /writer-1 +Checkpoint saved: outlined/,
    /writer-1 +Write out\/report.md/,
    /writer-1 +Mail to director/,
    /writer-1 +Completed the task: Draft/,
  ]) {
    expect(stdout).toMatch(line);
  }
  expect(stdout).toMatch(
    /is completed\. It has spent \$0\.\d+ of \$5\.00.*\n\n# Report\n\n {2}Done\\u001b\[2J$/,
  );
  expect(stdout.match(/Spawned/g)).toHaveLength(1);
  expect(stdout).not.toContain('\u001b');

  const [shown, listed, followed] = await Promise.all([
    sandbox.agora('mission', 'show', id),
    sandbox.agora('mission', 'list'),
    sandbox.agora('mission', 'follow', id, '--json'),
    sandbox.agora('mission', 'files', id, '--out', 'saved'),
  ]);
  expect(shown.stdout).toMatch(/Draft +completed +writer-1/);
  expect(listed.stdout).toMatch(`${id}  completed`);
  expect(JSON.parse(followed.stdout)).toMatchObject({ missionId: id, status: 'completed' });
  const saved = ['notes.md', 'out/report.md'].map((path) =>
    readFileSync(join(sandbox.dir, 'saved', path), 'utf8'),
  );
  expect(saved).toEqual(['Notes', 'Seven columns.']);
  expect((await sandbox.agora('mission', 'files', id, '--out', 'given')).stderr).toContain('is not empty');
});

test('Ctrl+C parks a Specialist once its call has ended, and --resume goes on', async () => {
  const first = background(agora('specialist', '--type=writer', '--task', 'Slowly'), {
    npm_lifecycle_event: 'specialist',
  });
  const id = await first.printed(/Specialist writer-\d+ \((.+)\)/);
  await expect.poll(() => held).toHaveLength(1);
  // As under npm.
  first.child.kill('SIGINT');
  first.child.kill('SIGINT');
  await expect
    .poll(() => squads.ok(`GET /api/squad/agents/${id}`))
    .toMatchObject({ parked: true, status: 'working' });
  held.pop()?.();
  expect(await first.child).toMatchObject({
    exitCode: 130,
    stderr: expect.stringMatching(
      new RegExp(`is parked.*To go on: npm run specialist -- --resume=${id}`, 's'),
    ),
  });
  expect(await squads.ok(`GET /api/squad/agents/${id}`)).toMatchObject({ parked: true, runnerId: null });

  const { exitCode, stdout } = await sandbox.agora('specialist', `--resume=${id}`);
  expect(stdout).toMatch(/Resuming from checkpoint.*The task is completed\.\n\nIt is written\.$/s);
  expect(exitCode).toBe(0);
});

test('a second Ctrl+C leaves at once', async () => {
  const { child, printed } = background(agora('specialist', '--task', 'Slowly'));
  await expect.poll(() => held).toHaveLength(1);
  onTestFinished(held.pop()!);
  await expect.poll(() => child.kill('SIGINT')).toBe(false);
  await printed(/To go on: agora specialist --resume=/);
  expect((await child).exitCode).toBe(130);
});

test('a Specialist with no task says how to give it one, and exits with 1 if that fails', async () => {
  const { child, printed } = background(agora('specialist', '--json'));
  const [missionId, agentId] = (await printed(/agora mission task (.+)/)).split(' "what to do" --agent ');
  await sandbox.agora('mission', 'task', missionId!, 'Fail', '--agent', agentId!);
  const { exitCode, stdout } = await child;
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([1, { status: 'failed', result: 'No board.' }]);
});

test('a terminal is asked for the goal, and for the answer to a question', async () => {
  const command = `"${process.execPath}" "${CLI_ENTRY}" director`;
  // `script` gives the command a terminal. BSD's takes its arguments differently.
  const args =
    process.platform === 'linux' ? ['-qec', command, '/dev/null'] : ['-q', '/dev/null', 'sh', '-c', command];
  const { child, printed } = background(['script', ...args], { NO_COLOR: '1' });
  await printed(/What should the squad do/);
  child.stdin.write('Ask me\n');
  await printed(/To answer: agora mission answer .*type your answer/s);
  child.stdin.write('red\n');
  expect(await child).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('You chose red.') });
});

test('a detached mission is steered, and parking its Director names who goes on', async () => {
  const { missionId: id, directorId } = JSON.parse(
    (await sandbox.agora('director', 'Ask me', '--detach', '--json')).stdout,
  );
  await squads.ok('POST /api/squad/agents', { type: 'specialist', missionId: id, hosted: true });
  const { child, printed } = background(agora('director', '--resume', directorId));
  await printed(/director +Asks you: Which colour\?/);
  child.kill('SIGINT');
  expect((await child).stderr).toContain(`may spend: general-1.\nTo pause them: agora mission pause ${id}`);

  expect((await sandbox.agora('mission', 'status')).stdout).toMatch(
    /^Ask me\n.*It waits for:\n +Your answer to director: Which colour\?\n +agora mission answer .*director, which is parked/s,
  );
  const news = background(agora('mission', 'follow', 'latest', '--new'));
  await news.printed(/Asks you: Which colour/);
  const following = background(agora('mission', 'follow', id));
  const steered = await Promise.all([
    sandbox.agora('mission', 'answer', id, 'red'),
    sandbox.agora('mission', 'amend', id, 'In blue'),
    sandbox.agora('mission', 'pause', id),
  ]);
  expect(steered.map(({ stdout }) => stdout).join()).toMatch(/answer is sent.*version 2.*is paused/s);
  await sandbox.agora('mission', 'cancel', id);
  expect(await following.child).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining('The goal was amended.'),
  });
  expect((await following.child).stdout).toContain('Joined');
  expect((await news.child).stdout).toMatch(/^(?!.*Joined).*The goal was amended/s);
});

test('an upload replaces a file only with --replace, where nobody can be asked', async () => {
  const { missionId: id } = JSON.parse(
    (await sandbox.agora('director', 'Ask me', '--detach', '--json')).stdout,
  );
  const upload = (content: string, ...flags: string[]) => {
    writeFileSync(join(sandbox.dir, 'plan.md'), content);
    return sandbox.agora('mission', 'upload', id, 'plan.md', ...flags);
  };
  const files = () => squads.ok(`GET /api/missions/${id}/files`);

  await upload('Old');
  expect(await upload('Newer')).toMatchObject({
    exitCode: 64,
    stderr: expect.stringMatching(/This would replace "plan.md".*add --replace/s),
  });
  expect(await files()).toMatchObject([{ path: 'plan.md', size: 'Old'.length }]);
  await upload('Newer', '--replace');
  expect(await files()).toMatchObject([{ path: 'plan.md', size: 'Newer'.length }]);
  await sandbox.agora('mission', 'cancel', id);
});

test('with no stack, key or goal, they say what to do and start nothing', async () => {
  const agentCounts = async () =>
    (await squads.ok('GET /api/missions')).map(({ agentCount }: MissionSummary) => agentCount);
  const before = await agentCounts();
  const down = await startScriptedModel(script);
  await down.stop();
  const results = await Promise.all([
    sandbox.agora('director', 'Write', '--url', down.url),
    sandbox.agora('specialist', '--type=analyst', '--task', 'Count'),
    sandbox.agora('director'),
  ]);
  expect(results).toMatchObject(
    [/does not answer .* `npm start`/, /nothing was started.*ANALYST_KEY/, /Give the Director a goal/].map(
      (message, index) => ({
        exitCode: [69, 1, 64][index],
        stdout: '',
        stderr: expect.stringMatching(message),
      }),
    ),
  );
  expect(await agentCounts()).toEqual(before);
});

test('the official MCP client completes a task through agora mcp', async () => {
  const { taskId } = await squads.ok('POST /tasks', { title: 'Count', description: 'Count the columns.' });
  const client = new Client({ name: 'test', version: '1' });
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  onTestFinished(() => client.close());
  const env = sandbox.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI_ENTRY, 'mcp'], env, stderr: 'ignore' }),
  );
  await expect(client.callTool({ name: 'waitForMail' }, undefined, { timeout: 50 })).rejects.toThrow(
    'timed out',
  );
  expect((await useTool(client, 'listTasks')).text).toContain(taskId);
  await useTool(client, 'claimTask', { taskId });
  await useTool(client, 'completeTask', { taskId, result: 'Seven.' });
  expect(await squads.ok(`GET /tasks/${taskId}`)).toMatchObject({ status: 'completed', result: 'Seven.' });
  expect(errors).toEqual([]);
});

test('agora mcp acts as the worker whose token it is given, and ends with its input', async () => {
  const { agentToken } = await squads.ok('POST /api/squad/agents', { type: 'director' });
  const { child } = background(agora('mcp'), { AGORA_AGENT_TOKEN: agentToken, AGORA_TOKEN: '' });
  child.stdin.end('{\n{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n');
  const { exitCode, stdout } = await child;
  expect(stdout).toMatch(/^.*-32700.*\n.*spawnSpecialist.*$/);
  expect(exitCode).toBe(0);
});
