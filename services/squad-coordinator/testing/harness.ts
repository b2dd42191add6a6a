/** A real coordinator, driven as runners and gateways drive it. */
import { randomUUID } from 'node:crypto';
import { MongoClient } from 'mongodb';
import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import {
  BEGIN_STEP,
  CALL_TOOL,
  CLAIM_TURN,
  CREATE_MISSION,
  CREATE_SQUAD_AGENT,
  END_CALL,
  END_TURN,
  IDENTIFY_WORKER,
  type Lease,
  LIST_SQUAD_AGENTS,
  LIST_TASKS,
  type Limits,
  MISSION_FILES,
  type MissionCommand,
  READ_MISSION,
  type RequestSpec,
  type Role,
  roleSchema,
  STEER_MISSION,
  type TurnEnd,
} from '#contracts';
import { connectBus } from '#harness/bus';
import { createMongoDatabase, startNats, type TestNats } from '#harness/servers';
import { runForTest } from '#harness/services';
import { ask, type Bus, stageFile } from '#kit';
import { squadCoordinator } from '../app.ts';
import { collectionsOf } from '../store/collections.ts';

let nats: TestNats;
let bus: Bus;
let mongodbUrl: string;
let client: MongoClient;

/** One NATS and one database for a test file. */
export function useServers() {
  beforeAll(async () => {
    [nats, mongodbUrl] = await Promise.all([startNats(), createMongoDatabase()]);
    bus = await connectBus(nats.serviceUrl);
    client = new MongoClient(mongodbUrl);
  });
  afterAll(async () => {
    await Promise.all([bus.close(), client.close()]);
    await nats.stop();
  });
  return { bus: () => bus, nats: () => nats, db: () => collectionsOf(client.db()) };
}

export async function startCoordinator(env: NodeJS.ProcessEnv = {}) {
  const running = await runForTest(squadCoordinator, {
    NATS_URL: nats.serviceUrl,
    MONGODB_URL: mongodbUrl,
    AGORA_SQUAD_LEASE_MS: '60000',
    AGORA_LOG_LEVEL: 'error',
    ...env,
  });
  await vi.waitUntil(async () => (await running.check()) === null, { timeout: 30_000, interval: 10 });
  return running;
}

export async function must<Input, Output>(spec: RequestSpec<Input, Output>, input: Input): Promise<Output> {
  const answer = await ask(bus, spec, input);
  if (!answer.ok) throw new Error(`${answer.problem.status} ${answer.problem.detail}`);
  return answer.value;
}

function actorOf(lease: Lease) {
  const call = (name: string, input: unknown = {}, callId: string = randomUUID()) =>
    must(CALL_TOOL, { lease, callId, name, input });
  return {
    lease,
    agentId: lease.agentId,
    call,
    /** A tool's answer, or its refusal as an error. */
    async use(name: string, input: unknown = {}, callId?: string) {
      const { text, isError } = await call(name, input, callId);
      if (isError) throw new Error(text);
      return text.startsWith('{') ? JSON.parse(text) : text;
    },
    /** The context packet, from a step whose call costs nothing. */
    async context(isFresh = false) {
      const callId = randomUUID();
      const packet = await must(BEGIN_STEP, { lease, callId, news: 'context', isFresh });
      await must(END_CALL, { lease, callId, usage: null, said: '' });
      if (packet === null) throw new Error('The step was not allowed.');
      return packet;
    },
    end: (end: TurnEnd = { kind: 'finished' }) => must(END_TURN, { lease, end }),
  };
}
export type Actor = ReturnType<typeof actorOf>;

export function claim(roles: Role[] = [...roleSchema.options], claimId: string = randomUUID()) {
  return must(CLAIM_TURN, { claimId, runnerId: 'test', roles });
}

/** The next turn of this role, once one is due. */
export async function turnOf(role: Role): Promise<Actor> {
  const grant = await vi.waitUntil(() => claim([role]), { timeout: 30_000, interval: 20 });
  return actorOf(grant.lease);
}

export async function registerWorker(missionId?: string) {
  const { agentToken = '' } = await must(CREATE_SQUAD_AGENT, {
    agentId: randomUUID(),
    type: 'specialist',
    missionId,
  });
  return { token: agentToken, ...actorOf((await must(IDENTIFY_WORKER, { token: agentToken })).lease) };
}

/** A mission whose Director is in its first turn. Its agents are never handed to a later test. */
export async function startMission(
  limits: Partial<Limits> = {},
  given: Record<string, string | Buffer> = {},
  owner: string | null = null,
) {
  const missionId = randomUUID();
  const files = [];
  for (const [path, content] of Object.entries(given)) {
    const staged = await stageFile(bus, MISSION_FILES, missionId, path, Buffer.from(content));
    if (staged.ok) files.push(staged.value);
  }
  await must(CREATE_MISSION, { missionId, goal: 'Write a report.', limits, files, owner });
  onTestFinished(async () => {
    await collectionsOf(client.db()).agents.updateMany(
      { missionId },
      { $set: { dueAt: null, leaseUntil: null } },
    );
  });
  const director = await turnOf('director');
  const page = { missionId, limit: 1000 };
  return {
    missionId,
    director,
    read: () => must(READ_MISSION, { missionId }),
    agents: async () => (await must(LIST_SQUAD_AGENTS, page)).items.reverse(),
    tasks: async () => (await must(LIST_TASKS, page)).items.reverse(),
    steer: (command: MissionCommand, commandId: string = randomUUID()) =>
      must(STEER_MISSION, { missionId, commandId, command }),
    /** A new task, and a Specialist spawned for it. */
    async delegate(type: Role, title: string, dependsOn: string[] = []): Promise<string> {
      const { taskId } = await director.use('createTask', { title, description: `Do ${title}.`, dependsOn });
      await director.use('spawnSpecialist', { type, taskId });
      return taskId;
    },
  };
}
