import { randomBytes, randomUUID } from 'node:crypto';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  CHUNK_BYTES,
  DEFAULT_MISSION_ID,
  MAX_BODY_CHARS,
  MAX_BRIEF_CHARS,
  MAX_FILE_BYTES,
  missionViewSchema,
  refuse,
  toolNamesFor,
} from '#contracts';
import { Arena, type SeenEvent } from '#harness/arena';
import { runForTest } from '#harness/services';
import { pickPort } from '../../infra/stack/ports.ts';
import { Missions } from '../squad-coordinator/store/missions.ts';
import { gateway } from './app.ts';
import { decodeUploads } from './squad/uploads.ts';
import { bearer, type SquadServices, startSquadServices, useTool } from './testing/squad-services.ts';

const UNKNOWN = randomUUID();
const NOBODY = { authorization: '' };
const TASK = { title: 'Count', description: 'Count the columns.' };

let squads: SquadServices;
beforeAll(async () => {
  squads = await startSquadServices('a-long-secret');
});
afterAll(() => squads?.stop());

async function newMission(more = {}) {
  const created = await squads.ok('POST /api/missions', { goal: 'Scout minimax', ...more });
  return { ...created, at: `/api/missions/${created.missionId}` };
}

async function newWorker(missionId?: string) {
  const { agentId, agentToken } = await squads.ok('POST /api/squad/agents', {
    type: 'specialist',
    missionId,
  });
  return { agentId, headers: bearer(agentToken) };
}

async function refusal(...request: Parameters<SquadServices['call']>) {
  const { status, body } = await squads.call(...request);
  return `${status} ${body.detail}`;
}

async function all(events: AsyncIterable<SeenEvent>, seen: SeenEvent[] = []) {
  for await (const event of events) seen.push(event);
  return seen;
}

const countTo = (last: number) => Array.from({ length: last }, (_, index) => String(index + 1));

describe('missions', () => {
  test('one is created once for a key, shown, and listed in pages', async () => {
    const older = await newMission();
    const key = { 'idempotency-key': 'one' };
    const request = { goal: '\u0001'.repeat(MAX_BRIEF_CHARS), maxBudgetUsd: 2 };
    const created = await squads.ok('POST /api/missions', request, key);
    expect(await squads.ok('POST /api/missions', request, key)).toEqual(created);
    expect(await refusal('POST /api/missions', { goal: 'Other' }, key)).toMatch(/^422/);
    expect(missionViewSchema.parse(await squads.ok(`GET /api/missions/${created.missionId}`))).toMatchObject({
      goal: request.goal,
      status: 'running',
      limits: { maxBudgetUsd: 2 },
      agents: [{ agentId: created.directorId }],
    });
    const first = await squads.call('GET /api/missions?limit=1');
    const next = await squads.ok(`GET ${first.headers.get('link')?.match(/<(.+)>/)?.[1]}`);
    expect([...first.body, ...next]).toMatchObject([
      { missionId: created.missionId },
      { missionId: older.missionId },
    ]);
    expect(await squads.ok('GET /api/missions/default')).toMatchObject({ missionId: DEFAULT_MISSION_ID });
  });

  test('it is amended, paused, resumed and cancelled, and then takes nothing more', async () => {
    const { at } = await newMission();
    const key = { 'idempotency-key': 'amend' };
    await squads.ok(`POST ${at}/amend`, { goal: 'Shorter' }, key);
    expect(await squads.ok(`POST ${at}/amend`, { goal: 'Shorter' }, key)).toMatchObject({ goalVersion: 2 });
    expect(await refusal(`POST ${at}/answer`, { answer: 'Yes' })).toMatch(/^409 No question/);
    expect(await squads.ok(`POST ${at}/pause`, undefined, key)).toMatchObject({ pause: { reason: 'user' } });
    expect(await squads.ok(`POST ${at}/resume`)).toMatchObject({ status: 'running' });
    expect(await squads.ok(`POST ${at}/resume`, { maxTurns: 7 })).toMatchObject({ limits: { maxTurns: 7 } });
    expect(await squads.ok(`POST ${at}/cancel`)).toMatchObject({ status: 'cancelled' });
    const late = { amend: { goal: 'More' }, pause: {}, resume: {}, files: { files: { a: '' } } };
    for (const [action, body] of Object.entries(late)) {
      expect(await refusal(`POST ${at}/${action}`, body)).toMatch(/^409/);
    }
  });

  test("its agents' questions, mail, checkpoints and activity are there to read", async () => {
    const { at, missionId, directorId } = await newMission();
    const worker = await newWorker(missionId);
    const client = await squads.connectMcp(worker.headers);
    await useTool(client, 'sendMessage', { to: 'director', content: 'Hello', threadId: 'greeting' });
    await useTool(client, 'checkpoint', {
      summary: { goal: 'Count', completed: [], pending: [], decisions: [] },
      resumePointer: { nextAction: 'Begin', phase: 'start' },
    });
    await useTool(client, 'askUser', { question: 'Which board?' });
    expect(await squads.ok(`POST ${at}/answer`, { answer: 'The usual' })).toMatchObject({ questions: [] });
    const page = await squads.call(`GET ${at}/messages?limit=1`);
    expect(page.body).toMatchObject([{ content: 'The usual' }]);
    expect(page.headers.get('link')).toContain(`<${at}/messages?limit=1&cursor=`);
    expect(await squads.ok(`GET ${at}/messages?threadId=greeting`)).toMatchObject([{ content: 'Hello' }]);
    expect(await squads.ok(`GET ${at}/checkpoints?agentId=${worker.agentId}`)).toMatchObject([
      { resumePointer: { phase: 'start' } },
    ]);
    expect(await squads.ok(`POST /api/squad/agents/${directorId}/park`)).toMatchObject({ parked: true });
    expect(await squads.ok(`GET ${at}/activity?agentId=${directorId}`)).toMatchObject([
      { data: { kind: 'stopped' } },
    ]);
    await squads.ok(`POST /api/squad/agents/${directorId}/resume`);
    expect(await squads.ok(`GET /api/squad/agents/${directorId}`)).toMatchObject({ parked: false });
    expect(await refusal(`POST /api/squad/agents/${worker.agentId}/park`)).toMatch(/^409 .*outside worker/);
  });

  test.each([
    ['POST /api/missions', { goal: ' ' }, /^400 goal: must not be empty/],
    ['POST /api/missions', { goal: 'x'.repeat(MAX_BRIEF_CHARS + 1) }, /^400 goal: must be at most/],
    ['POST /api/missions', { goal: 'x', maxBudget: 1 }, /^400 .*maxBudgetUsd/],
    ['POST /api/missions', { goal: 'x', maxBudgetUsd: 0 }, /^400 maxBudgetUsd/],
    ['POST /api/missions', { goal: 'x', files: { '../up': '' } }, /^400 .*leads out/],
    ['GET /api/missions/latest', undefined, /^400 id: .*"default"/],
    ['GET /api/missions?cursor=soon', undefined, /^400 cursor/],
    ['POST /api/missions/default/cancel', {}, /^409 .*never ends/],
    ['GET /api/missions/default/files/..%2Fup', undefined, /^400 .*leads out/],
    ['GET /api/missions/default/files/none.md', undefined, /^404/],
    ['GET /api/missions/default/stream?after=x', undefined, /^400/],
    ['POST /api/squad/agents', { type: 'specialist', specialization: 'cook' }, /^400 .*researcher, writer/],
    ['POST /api/squad/agents', { type: 'specialist', missionId: UNKNOWN }, /^404/],
    ['POST /tasks', { title: 'x' }, /^400 description/],
    ['POST /tasks', { ...TASK, dependsOn: [UNKNOWN] }, /^40[04]/],
  ])('%s is refused (%#)', async (route, body, expected) => {
    expect(await refusal(route, body)).toMatch(expected);
  });

  test('an unknown id is a 404 on every route', async () => {
    const under = [
      '',
      '/messages',
      '/checkpoints',
      '/activity',
      '/files',
      '/files/a',
      '/files.zip',
      '/stream',
    ];
    for (const route of [
      ...under.map((rest) => `GET /api/missions/${UNKNOWN}${rest}`),
      `POST /api/missions/${UNKNOWN}/pause`,
      `GET /api/events?topics=mission:${UNKNOWN}`,
      `GET /api/squad/agents/${UNKNOWN}`,
      `POST /api/squad/agents/${UNKNOWN}/park`,
      `GET /tasks/${UNKNOWN}`,
    ]) {
      expect(await refusal(route), route).toMatch(/^404/);
    }
  });

  test('with no runner, every role says so', async () => {
    expect(await squads.ok('GET /api/squad/roles')).toMatchObject(
      new Array(5).fill({ problem: expect.stringContaining('agora up') }),
    );
  });
});

describe('files', () => {
  test('they come back as they were given, always as downloads', async () => {
    const bytes = randomBytes(CHUNK_BYTES + 1);
    const page = 'web/"ü"; #?.html';
    const { at } = await newMission({
      files: [{ path: './data.bin', content: bytes.toString('base64'), encoding: 'base64' }],
    });
    await squads.ok(`POST ${at}/files`, { files: { [page]: '<script>1</script>', empty: '' } });
    expect(await squads.ok(`GET ${at}/files`)).toContainEqual({
      path: 'data.bin',
      size: bytes.length,
      updatedBy: 'user',
      updatedAt: expect.any(String),
    });
    const response = await squads.arena.get(`${at}/files/web/${encodeURIComponent(page.slice(4))}`);
    expect(await response.text()).toBe('<script>1</script>');
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename="____ __.html"; filename*=UTF-8''%22%C3%BC%22%3B%20%23%3F.html`,
      'x-content-type-options': 'nosniff',
    });
    const zipped = unzipSync(new Uint8Array(await (await squads.arena.get(`${at}/files.zip`)).arrayBuffer()));
    expect(Object.keys(zipped).sort()).toEqual(['data.bin', 'empty', page]);
    expect(bytes.equals(zipped['data.bin']!)).toBe(true);
  });

  test('an upload replaces a file only when it says so', async () => {
    const { at } = await newMission({ files: { 'a.md': 'old' } });
    const files = { 'a.md': 'new', 'b.md': 'added' };
    await expect(squads.ok(`POST ${at}/files`, { files })).rejects.toThrow(/409.*would replace.*a\.md/s);
    expect(await squads.ok(`GET ${at}/files`)).toHaveLength(1);
    await squads.ok(`POST ${at}/files`, { files, replace: true });
    expect(await (await squads.arena.get(`${at}/files/a.md`)).text()).toBe('new');
  });

  const full = 'x'.repeat(MAX_FILE_BYTES);
  test.each([
    ['needs a name', { '.': '' }],
    ['given twice', { a: '', './a': '' }],
    ['both a file and a folder', { 'a/b/c': '', 'a/b': '' }],
    ['not base64', [{ path: 'a', content: 'no!', encoding: 'base64' as const }]],
    ['larger than 10 MiB', { a: `${full}x` }],
    ['50 MiB in all', { a: full, b: full, c: full, d: full, e: full, f: 'x' }],
    ['at most 1000 files', Object.fromEntries(countTo(1001).map((name) => [name, '']))],
  ])('an upload is refused: %s', (cause, files) => {
    expect(decodeUploads(files)).toMatchObject({ problem: { detail: expect.stringContaining(cause) } });
  });
});

describe('tasks', () => {
  test('the operator takes one through the state machine', async () => {
    const [first, second] = [await newWorker(), await newWorker()];
    const { taskId } = await squads.ok('POST /tasks', TASK);
    const [assign, status] = [`PATCH /tasks/${taskId}/assign`, `PATCH /tasks/${taskId}/status`];
    expect(await refusal(status, { status: 'completed' })).toMatch(/^409 The task is pending/);
    expect(await squads.ok(assign, { agentId: first.agentId })).toEqual({ success: true });
    expect(await refusal(assign, { agentId: second.agentId })).toMatch(/^409 .*reassign/);
    await squads.ok(assign, { agentId: second.agentId, reassign: true });
    expect(await refusal(status, { status: 'in_progress' }, first.headers)).toMatch(/^409 .*not yours/);
    await squads.ok(status, { status: 'in_progress' }, second.headers);
    await squads.ok(status, { status: 'failed', result: 'No board' });
    await squads.ok(assign, { agentId: first.agentId });
    await squads.ok(status, { status: 'in_progress' });
    const result = '\u0001'.repeat(MAX_BODY_CHARS);
    expect(await refusal(status, { status: 'completed', result: `${result}!` })).toMatch(/^400 result/);
    expect(await squads.ok(status, { status: 'completed', result })).toEqual({ success: true });
    expect(await refusal(status, { status: 'failed' })).toMatch(/^409 .*final/);
    expect(await squads.ok(`GET /tasks/${taskId}`, undefined, first.headers)).toMatchObject({
      ...TASK,
      missionId: DEFAULT_MISSION_ID,
      status: 'completed',
      result,
    });
  });

  test('of 20 workers that claim one, one gets it', async () => {
    const { missionId } = await newMission();
    const workers = await Promise.all(countTo(20).map(() => newWorker(missionId)));
    const { taskId } = await squads.ok('POST /tasks', { ...TASK, missionId });
    const claims = await Promise.all(
      workers.map(({ agentId, headers }) =>
        squads.call(`PATCH /tasks/${taskId}/assign`, { agentId }, headers),
      ),
    );
    expect(claims.map(({ status }) => status).sort()).toEqual([200, ...new Array(19).fill(409)]);
    const winner = workers[claims.findIndex(({ status }) => status === 200)];
    expect(await squads.ok(`GET /tasks/${taskId}`)).toMatchObject({ assignedTo: winner?.agentId });
  });

  test("a worker sees no other mission's, and its keys are its own", async () => {
    const { missionId } = await newMission();
    const { headers } = await newWorker(missionId);
    const key = { 'idempotency-key': 'task' };
    const { taskId } = await squads.ok('POST /tasks', TASK, key);
    expect(await squads.ok('POST /tasks', TASK, key)).toEqual({ taskId });
    expect(await squads.call('POST /tasks', TASK, { ...key, ...headers })).not.toMatchObject({
      body: { taskId },
    });
    expect(await refusal(`GET /tasks/${taskId}`, undefined, headers)).toMatch(/^404/);
  });
});

describe('access', () => {
  test("every squad route is described, needs a token, and takes a worker's only where it says so", async () => {
    const { headers } = await newWorker();
    const { paths } = await squads.ok('GET /api/openapi.json');
    const routes = Object.keys(paths)
      .filter((path) => /^\/(api\/(missions|squad)|tasks|mcp)/.test(path))
      .flatMap((path) =>
        Object.keys(paths[path]).map(
          (method) => `${method.toUpperCase()} ${path.replace(/{.+?}/g, UNKNOWN)}`,
        ),
      );
    expect(routes).toHaveLength(27);
    for (const route of [
      ...routes,
      'GET /api/events?topics=missions',
      'GET /api/events?topics=matches,mission:default',
    ]) {
      expect(await refusal(route, undefined, NOBODY), route).toMatch(/^401/);
      const expected = route.includes('/api/') ? /^403/ : /^401 .*\/api\/squad\/agents/;
      expect(
        await refusal(route, undefined, route.includes('/api/') ? headers : bearer('agw_made-up')),
        route,
      ).toMatch(expected);
    }
    expect((await squads.ok('GET /api/asyncapi.json')).channels.SQUADS.description).toContain(
      'Closed to the outside login',
    );
  });

  test("with no AGORA_TOKEN, a worker's token is still checked, and opens no more", async () => {
    const port = await pickPort();
    await runForTest(gateway, { NATS_URL: squads.nats.serviceUrl, AGORA_PORT: String(port) });
    const open = new Arena(`http://127.0.0.1:${port}`);
    const { headers } = await newWorker();
    const { taskId } = await squads.ok('POST /tasks', TASK);
    const answers = await Promise.all([
      open.get('/api/missions'),
      open.get('/api/missions', headers),
      open.get(`/tasks/${taskId}`, headers),
      open.get(`/tasks/${taskId}`, bearer('agw_made-up')),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([200, 403, 200, 401]);
  });
});

describe('MCP', () => {
  test('the official client waits for a task and completes it', async () => {
    const { missionId } = await newMission({ files: { 'in.txt': 'seven columns' } });
    const { agentId, headers } = await newWorker(missionId);
    const client = await squads.connectMcp(headers);
    expect(client.getInstructions()).toContain('claimTask');
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(
      toolNamesFor({ type: 'specialist' }),
    );
    const waiting = useTool(client, 'waitForMail');
    const { taskId } = await squads.ok('POST /tasks', { ...TASK, missionId });
    await squads.ok(`PATCH /tasks/${taskId}/assign`, { agentId });
    expect((await waiting).text).toContain('Count');
    expect(await useTool(client, 'claimTask', { taskId })).toMatchObject({ isError: false });
    expect((await useTool(client, 'Read', { file_path: 'in.txt' })).text).toContain('seven columns');
    expect(await useTool(client, 'completeTask', { taskId })).toMatchObject({
      isError: true,
      text: expect.stringContaining('result'),
    });
    await useTool(client, 'completeTask', { taskId, result: 'Seven.' });
    expect(await squads.ok(`GET /tasks/${taskId}`)).toMatchObject({ status: 'completed', result: 'Seven.' });
    await expect(useTool(client, 'spawnSpecialist')).rejects.toThrow(/-32602.*Yours are checkInbox/);
  });

  test('a call whose answer is lost is repeated for the worker, and takes effect once', async () => {
    const { at, missionId } = await newMission();
    const client = await squads.connectMcp((await newWorker(missionId)).headers);
    const { act } = Missions.prototype;
    const acts = vi.spyOn(Missions.prototype, 'act');
    onTestFinished(() => acts.mockRestore());
    acts.mockImplementationOnce(async function (this: Missions, ...request) {
      await act.apply(this, request);
      return refuse(503, 'The wire broke behind the commit.');
    });

    const mail = { to: 'director', content: 'Hello', threadId: 'once' };
    expect(await useTool(client, 'sendMessage', mail)).toMatchObject({ isError: false });
    expect(acts).toHaveBeenCalledTimes(2);
    expect(await squads.ok(`GET ${at}/messages?threadId=once`)).toHaveLength(1);
  });

  test('without a token it says how to get one, and the operator can only list', async () => {
    await expect(squads.connectMcp({})).rejects.toThrow('/api/squad/agents');
    const operator = await squads.connectMcp(bearer('a-long-secret'));
    expect((await operator.listTools()).tools.map(({ name }) => name)).toContain('spawnSpecialist');
    expect(await useTool(operator, 'checkInbox')).toEqual({
      isError: true,
      text: expect.stringContaining('agentToken'),
    });
    expect(await refusal('GET /mcp')).toMatch(/^405/);
  });

  test.each([
    ['{', 400, -32700],
    ['{"hello":1}', 400, -32700],
    ['{"jsonrpc":"2.0","id":1,"method":"dance"}', 200, -32601],
    [`"${'x'.repeat(7 * MAX_BODY_CHARS)}"`, 413, -32000],
  ])("malformed input gets the protocol's error (%#)", async (body, status, code) => {
    const response = await squads.arena.post('/mcp', body, { accept: 'application/json, text/event-stream' });
    expect([response.status, await response.json()]).toMatchObject([status, { error: { code } }]);
  });
});

describe('streams', () => {
  test('topics tell a page when to fetch again', async () => {
    const { at, missionId } = await newMission();
    const { lastSeq } = await squads.ok(`GET ${at}`);
    const events = squads.arena.events(`/api/events?topics=missions,mission:${missionId}`);
    const until = async (wanted: (data: SeenEvent['data']) => boolean) => {
      for (;;) {
        const { value } = await events.next();
        if (wanted(value.data)) return value;
      }
    };
    await until((data) => data.missionId === missionId && data.seq === lastSeq);
    await squads.ok('POST /tasks', { ...TASK, missionId });
    expect(await until(({ type }) => type === 'agora.squad.task_changed')).toMatchObject({
      event: 'mission_changed',
      data: { missionId },
    });
    const other = await newMission();
    expect((await until((data) => data.missionId === other.missionId)).data.type).toBe(
      'agora.squad.mission_changed',
    );
    await events.return(undefined);
  });

  test("a mission's has no gap across restarts of the coordinator and NATS, and ends with it", async () => {
    const { at } = await newMission();
    const seen: SeenEvent[] = [];
    const following = all(squads.arena.events(`${at}/stream`), seen);
    await expect.poll(() => seen.length).toBeGreaterThan(0);
    await squads.withoutCoordinator(async () => {
      expect(await refusal(`GET ${at}`)).toBe('503 The squad-coordinator service is not running.');
    });
    await squads.ok(`POST ${at}/pause`);
    await squads.nats.restart();
    await expect.poll(async () => (await squads.call(`POST ${at}/resume`)).status).toBe(200);
    await squads.ok(`POST ${at}/cancel`);
    await following;
    const { lastSeq } = await squads.ok(`GET ${at}`);
    expect(seen.map(({ id }) => id)).toEqual(countTo(lastSeq));
    expect(seen.findLast(({ event }) => event === 'mission_changed')?.data).toMatchObject({
      mission: { status: 'cancelled' },
      time: expect.any(String),
    });
    expect(await all(squads.arena.events(`${at}/stream?after=1`, { 'last-event-id': '2' }))).toEqual(
      seen.slice(2),
    );
    expect((await squads.arena.get(`${at}/stream?after=${lastSeq}`)).status).toBe(204);
  });
});
