import { randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AckPolicy } from 'nats';
import pg from 'pg';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { AGENT_TOKEN_PREFIX, type Key, type MatchSummary } from '#contracts';
import { Arena } from '#harness/arena';
import { connectBus } from '#harness/bus';
import { Gates } from '#harness/gated-bot';
import { agentsFolder, type InlineStack, startInline } from '#harness/light-stack';
import { scratchFolder } from '#harness/run';
import { createDatabase, createMongoDatabase, startNats } from '#harness/servers';
import { Tournament } from '#harness/tournaments';
import { X_WINS } from '../../../contracts/testing/fixtures.ts';
import { complete, heldReply } from '../../../services/agent-runner/squad/testing/scripts.ts';
import { callTool, startScriptedModel } from '../../cli/demo/scripted-model.ts';
import { KEY_VARIABLE, scriptedRoles } from '../../cli/demo/scripted-roles.ts';
import { packageVersion } from '../../kit/package-root.ts';
import { SILENT } from '../logs/terminal.ts';
import { readSettings } from '../settings.ts';
import { FORMAT, readArchive, type Section, writeArchive } from './archive.ts';
import { backup } from './backup.ts';
import { DATABASES, objectsOf } from './postgres.ts';
import { restore } from './restore.ts';
import { givenUrls } from './servers.ts';
import { capture, clear, load, withStores } from './stores.ts';

const SERVICES = ['game-engine', 'history', 'squad-coordinator', 'gateway', 'a2a-gateway', 'agent-runner'];
const HEAD = { format: FORMAT, agora: packageVersion, created_at: new Date().toISOString() };
const OUTSIDER = { durable_name: 'outsider', ack_policy: AckPolicy.Explicit, max_ack_pending: 1 };
/** Too long for an event, and for one chunk. */
const REASONING_CHARS = 300_000;
const AGORA_TOKEN = 'a-long-secret';

// biome-ignore lint/suspicious/noExplicitAny: the tests look into answers of many shapes
type Json = any;

const cleanups: (() => Promise<unknown>)[] = [];
const lastReply = heldReply(complete('Done.'));
let agents: ReturnType<typeof agentsFolder>;
let file: string;
let target: NodeJS.ProcessEnv;
let restored: InlineStack;
let work: Awaited<ReturnType<typeof beginWork>>;

async function newServers() {
  const [nats, database, MONGODB_URL] = await Promise.all([
    startNats(),
    createDatabase(),
    createMongoDatabase(),
  ]);
  cleanups.push(nats.stop);
  return { NATS_URL: nats.serviceUrl, DATABASE_URL: database.url, MONGODB_URL };
}

async function start(servers: NodeJS.ProcessEnv) {
  const settings = {
    AGORA_TOKEN,
    AGORA_DRAIN_MS: '0',
    AGORA_SQUAD_LEASE_MS: '2000',
    [KEY_VARIABLE]: 'dummy',
  };
  const stack = await startInline(SERVICES, { ...servers, ...agents.env, ...settings });
  cleanups.push(stack.stop);
  return stack;
}

function context(servers: NodeJS.ProcessEnv) {
  const settings = readSettings({ ...servers, AGORA_HOME: scratchFolder('home') });
  return { settings, terminal: SILENT, signal: new AbortController().signal };
}

async function post(arena: Arena, path: string, body: object, headers = {}): Promise<Json> {
  const response = await arena.post(path, body, headers);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const callA2a = async (arena: Arena, method: string, params: object) =>
  (await post(arena, '/a2a', { jsonrpc: '2.0', id: 1, method, params }, { 'A2A-Version': '1.0' })).result;

function move(arena: Arena, { game_id, seat_tokens }: Json, ply: number) {
  const seat_token = seat_tokens[ply % 2 ? 'O' : 'X'];
  return post(arena, `/api/game/${game_id}/move`, { seat_token, column: X_WINS[ply], ply });
}

async function query(url: string | undefined, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** One finished match that a key paid for, and one of everything else in mid-course. */
async function beginWork({ arena, url }: InlineStack) {
  const { key } = await post(arena, '/api/keys', { scopes: ['play'], budget_usd: 5, paid_agents: true });
  const holder = new Arena(url, { authorization: `Bearer ${key}` });
  const paid = await arena.result(await holder.start('paid', 'paid'));
  await vi.waitUntil(async () => (await arena.json<Key[]>('/api/keys'))[0]?.spent_usd, 30_000);

  const people = await post(arena, '/api/game/start', { agent_a: 'human', agent_b: 'human' });
  await move(arena, people, 0);
  const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text: '/play random' }] };
  const { task } = await callA2a(arena, 'SendMessage', { message });
  const worker = await post(arena, '/api/squad/agents', { type: 'specialist' });
  const { missionId } = await post(arena, '/api/missions', { goal: 'Do as the script says.' });
  await lastReply.arrived;

  const gates = new Gates(agents.dir, 4);
  const { id } = await Tournament.start(arena, { agents: ['paid', 'free'], pairs: 1, concurrency: 1 });
  await vi.waitUntil(() => gates.calls().some(({ ply }) => ply === 4), 30_000);

  const { exam_id } = await post(arena, '/api/exams', { agents: ['examinee'], positions: 3, concurrency: 1 });
  const exam = `/api/exams/${exam_id}`;
  await vi.waitUntil(async () => (await arena.json<Json>(exam)).answered === 1, 30_000);
  return { key, worker, paid, people, taskId: task.id, missionId, gates, tournamentId: id, exam };
}

async function consumeTwo(url: string) {
  const bus = await connectBus(url);
  await bus.link.manager.consumers.add('MATCHES', OUTSIDER);
  const consumer = await bus.link.jetstream.consumers.get('MATCHES', 'outsider');
  const seqs = [];
  while (seqs.length < 2) {
    const message = await consumer.next();
    await message?.ackAck();
    seqs.push(message?.seq);
  }
  await bus.close();
  return seqs;
}

beforeAll(async () => {
  const model = await startScriptedModel(async (view) => {
    const [created] = view.resultsOf('createTask');
    if (!created) return callTool('createTask', { title: 'Once', description: '' });
    const reply = await lastReply.script(view);
    return view.hasCalled('cancelTask') ? reply : callTool('cancelTask', { taskId: created.json.taskId });
  });
  cleanups.push(model.stop);
  const roles = scriptedRoles('api', model.url) as { agents: object };
  const bot = (call: number) => ({
    kind: 'command',
    command: ['sh', '-c', `printf '<think>%0${REASONING_CHARS}d</think>' 0; exec sh gated.sh ${call}`],
    price: { call },
  });
  // It answers one position, and the others only once the file `open-exam` exists.
  const examinee = {
    kind: 'command',
    command: ['sh', '-c', 'mkdir "asked-$0" || until [ -e "open-$0" ]; do sleep 0.05; done; echo 3', 'exam'],
  };
  agents = agentsFolder({ ...roles, agents: { ...roles.agents, paid: bot(0.1), free: bot(0), examinee } });
  const servers = await newServers();
  const source = await start(servers);
  work = await beginWork(source);
  await consumeTwo(servers.NATS_URL);

  // The stack moves on between the steps of the backup, at the worst moments.
  const meanwhile: Record<string, () => Promise<unknown>> = {
    'mongodb/meta': () => move(source.arena, work.people, 1),
    async 'nats/MATCHES'() {
      await move(source.arena, work.people, 2);
      work.gates.open(4);
      const tournament = new Tournament(source.arena, work.tournamentId);
      await vi.waitUntil(async () => (await tournament.view()).status === 'finished', 60_000);
    },
    async 'nats/EXAM_ANSWERS'() {
      writeFileSync(join(agents.dir, 'open-exam'), '');
      await vi.waitUntil(
        async () => (await source.arena.json<Json>(work.exam)).status === 'finished',
        60_000,
      );
    },
  };
  file = join(scratchFolder('backup'), 'agora.tar.gz');
  await withStores(givenUrls(readSettings(servers)), {}, (stores) => {
    async function* sections() {
      for await (const section of capture(stores)) {
        yield section;
        await meanwhile[section.path]?.();
      }
    }
    return writeArchive(file, HEAD, sections());
  });
  await source.stop();
  lastReply.release();

  target = await newServers();
  await restore({ file, replace: false }, context(target));
  restored = await start(target);
}, 180_000);

afterAll(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

test('a finished match is whole, and its key works and has spent what it had', async () => {
  expect(await restored.arena.detail(work.paid.id)).toEqual(work.paid);
  expect(work.paid.turns[0]?.attempts[0]?.reasoning).toHaveLength(REASONING_CHARS);
  expect(await restored.arena.json('/api/keys')).toMatchObject([{ spent_usd: 0.7, set_aside_usd: 0 }]);
  const holder = new Arena(restored.url, { authorization: `Bearer ${work.key}` });
  expect((await holder.post('/api/game/start', { agent_a: 'random', agent_b: 'random' })).status).toBe(200);
});

test("a worker's token still works, and the secret in the archive makes no token", async () => {
  const { agentId, agentToken } = work.worker;
  const createTask = async (token: string) => {
    const worker = new Arena(restored.url, { authorization: `Bearer ${token}` });
    return (await worker.post('/tasks', { title: 'Sweep', description: '' })).status;
  };
  expect(await createTask(agentToken)).toBe(200);

  const bus = await connectBus(target.NATS_URL ?? '');
  const forge = bus.link.backedUpSecretFor;
  await bus.close();
  expect(await createTask(`${AGENT_TOKEN_PREFIX}${agentId}_${forge(`worker.${agentId}`)}`)).toBe(401);
  const { game_id } = work.people;
  const forged = { game_id, seat_tokens: { X: forge(`seat ${game_id} X`) } };
  await expect(move(restored.arena, forged, 2)).rejects.toThrow('holds no seat');
});

test('a match goes on with its seat tokens, and history gets the move that only the log had', async () => {
  for (let ply = 2; ply < X_WINS.length; ply++) await move(restored.arena, work.people, ply);
  await expect
    .poll(() =>
      query(target.DATABASE_URL, `select from match_events where match_id = '${work.people.game_id}'`),
    )
    .toHaveLength(X_WINS.length + 2);
});

test('a tournament goes on from the cut, and counts each of its games once', async () => {
  const tournament = new Tournament(restored.arena, work.tournamentId);
  await tournament.until({ status: 'finished' });
  await expect
    .poll(() => tournament.matches())
    .toMatchObject([{ status: 'finished' }, { status: 'finished' }]);
  const games = await Promise.all((await tournament.matches()).map(({ id }) => restored.arena.detail(id)));
  const attempts = games.flatMap(({ turns }) => turns.flatMap((turn) => turn.attempts));
  expect(new Set(attempts.map(({ reasoning }) => reasoning?.length))).toEqual(new Set([REASONING_CHARS]));
});

test('an exam goes on from the cut, and has each of its answers once', async () => {
  await expect
    .poll(() => restored.arena.json(work.exam))
    .toMatchObject({ status: 'finished', answered: 3, results: [{ calls: 3 }] });
});

test('a mission goes on, and repeats no effect', async () => {
  const route = `/api/missions/${work.missionId}`;
  await expect.poll(() => restored.arena.json(route)).toMatchObject({ status: 'completed', result: 'Done.' });
  expect(await restored.arena.json(route)).toMatchObject({ tasks: [{ title: 'Once' }] });
  const bus = await connectBus(target.NATS_URL ?? '');
  cleanups.push(() => bus.close());
  const { lastSeq } = await restored.arena.json<Json>(route);
  const relayed = async () =>
    (await bus.link.manager.streams.info('SQUADS', { subjects_filter: '>' })).state.subjects;
  await expect.poll(relayed).toMatchObject({ [`agora.v1.squad.${work.missionId}`]: lastSeq });
});

test('an A2A task still waits for its move', async () => {
  expect(await callA2a(restored.arena, 'GetTask', { id: work.taskId })).toMatchObject({
    status: { state: 'TASK_STATE_INPUT_REQUIRED' },
  });
});

test('no service takes the order of the capture for a loss', async () => {
  expect(await restored.arena.json('/api/system')).toMatchObject({ problem: null, store_losses: [] });
});

test('an outside consumer is declared as before, and goes on where it was', async () => {
  expect(await consumeTwo(target.NATS_URL ?? '')).toEqual([3, 4]);
});

test.each(DATABASES)('every table of %s is known to the backup', async (database) => {
  const url = database === 'history' ? target.DATABASE_URL : `${target.DATABASE_URL}_a2a`;
  const tables = await query(
    url,
    "select tablename from pg_tables where schemaname = 'public' and tablename !~ '^kysely'",
  );
  expect((await objectsOf(database)).map(({ name }) => name)).toEqual(
    expect.arrayContaining(tables.map(({ tablename }) => tablename)),
  );
});

test('a restore refuses a running stack and used servers, and puts them back if it fails', async () => {
  const again = (archive: string, replace: boolean) => restore({ file: archive, replace }, context(target));
  const matches = () => query(target.DATABASE_URL, 'select summary from matches order by id');
  await expect(again(file, true)).rejects.toThrow(/Agora is running .*game-engine/);
  await restored.stop();
  await expect(again(file, false)).rejects.toThrow(/There is data in the server at NATS_URL .* --replace/);

  await query(target.DATABASE_URL, 'create table mine as select 1 as one');
  const before: { summary: MatchSummary }[] = await matches();
  const sections: Section[] = [];
  await readArchive(file, async ({ chunks, ...section }) => {
    const parts = [];
    for await (const part of chunks) parts.push(part);
    sections.push({
      ...section,
      chunks: section.path === 'nats/RESULTS' ? [Buffer.from('no snapshot')] : parts,
    });
  });
  async function* spoilt() {
    yield* sections;
  }
  await writeArchive(`${file}.spoilt`, HEAD, spoilt());
  await expect(again(`${file}.spoilt`, true)).rejects.toThrow(
    /RESTORE.*\nThe servers hold what they held before/,
  );
  expect(await matches()).toEqual(before);

  const { replaced } = await again(file, true);
  expect(replaced.map(existsSync)).toEqual([true]);
  expect((await matches()).length).toBeLessThan(before.length);
  expect(await query(target.DATABASE_URL, 'select * from mine')).toEqual([{ one: 1 }]);
}, 120_000);

test("a restore spares somebody else's table that has the name of one of ours", async () => {
  const { url } = await createDatabase();
  await query(url, 'create table matches as select 1 as one');
  await expect(
    withStores({ postgres: url }, {}, async (stores) => {
      await clear(stores);
      await readArchive(file, (section) => load(stores, section, 1));
    }),
  ).rejects.toThrow('"matches" already exists');
  await withStores({ postgres: url }, {}, clear);
  expect(await query(url, 'select * from matches')).toEqual([{ one: 1 }]);
});

test('a backup does not pass over a store in silence', async () => {
  const options = { file: `${file}.part`, overwrite: false, without: [] };
  const partly = context({ ...target, MONGODB_URL: '' });
  await expect(backup(options, partly)).rejects.toThrow('Set MONGODB_URL, or pass --without mongodb.');
  expect(await backup({ ...options, without: ['mongodb'] }, partly)).toMatchObject({
    stores: ['nats', 'postgres'],
  });
  await expect(backup(options, partly)).rejects.toThrow('pass --overwrite');
});
