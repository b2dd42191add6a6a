/** A real coordinator for the tests of one file, and for each test an agent whose lease it holds. */
import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import {
  CALL_TOOL,
  CLAIM_TURN,
  CREATE_MISSION,
  type FileContent,
  LIST_FILES,
  MISSION_FILES,
  type Result,
  STEER_MISSION,
  type ToolOutcome,
} from '#contracts';
import { connectBus } from '#harness/bus';
import { scratchFolder } from '#harness/run';
import { createMongoDatabase, startNats, type TestNats } from '#harness/servers';
import { ask, type Bus, fetchFile, type RunningService, stageFile, startService } from '#kit';
import { squadCoordinator } from '../../../../squad-coordinator/app.ts';
import { redactor } from '../../../process/secrets.ts';
import { HeldLease } from '../../coordinator/lease.ts';
import type { Tool } from '../../driver/driver.ts';
import { type LocalToolsSetup, openLocalTools } from '../index.ts';

export const RUNNER_KEY = 'the-runners-own-key';

function accepted<Value>(result: Result<Value>): Value {
  if (!result.ok) throw new Error(result.problem.detail);
  return result.value;
}

interface Workbench {
  held: HeldLease;
  setup: LocalToolsSetup;
  tools: Tool[];
  close(): Promise<void>;
  /** Ends the mission, and so the lease. */
  cancel(): Promise<unknown>;
  warnings(): unknown[];
  call(name: string, input: unknown, callId?: string): Promise<ToolOutcome>;
  /** Uses the coordinator's own tool, as another agent would. */
  write(path: string, content: string): Promise<ToolOutcome>;
  files(): Promise<Record<string, string>>;
}

type Texts = Record<string, string>;

export function useWorkbench(): (setup: Partial<LocalToolsSetup>, files?: Texts) => Promise<Workbench> {
  let nats: TestNats;
  let bus: Bus;
  let coordinator: RunningService;
  beforeAll(async () => {
    const [broker, MONGODB_URL] = await Promise.all([startNats(), createMongoDatabase()]);
    nats = broker;
    bus = await connectBus(nats.serviceUrl);
    const env = { NATS_URL: nats.serviceUrl, MONGODB_URL, AGORA_SQUAD_LEASE_MS: '600000' };
    coordinator = await startService(squadCoordinator, { ...env, AGORA_LOG_LEVEL: 'silent' });
    await vi.waitUntil(async () => (await coordinator.check()) === null, { timeout: 60_000, interval: 10 });
  });
  afterAll(async () => {
    await coordinator?.stop();
    await bus?.close();
    await nats?.stop();
  });

  return (setup, files = {}) => openWorkbench(bus, setup, files);
}

async function openWorkbench(bus: Bus, given: Partial<LocalToolsSetup>, texts: Texts): Promise<Workbench> {
  const missionId = randomUUID();
  const harness = async ([path, text]: [string, string]): Promise<FileContent> =>
    accepted(await stageFile(bus, MISSION_FILES, missionId, path, Buffer.from(text)));
  const files = await Promise.all(Object.entries(texts).map(harness));
  accepted(await ask(bus, CREATE_MISSION, { missionId, goal: 'Work.', limits: {}, files, owner: null }));
  const grant = accepted(
    await ask(bus, CLAIM_TURN, { claimId: randomUUID(), runnerId: 'test', roles: ['director'] }),
  );
  if (!grant) throw new Error('The Director is not due.');
  const held = new HeldLease(bus, grant, new AbortController().signal);
  const cancel = (): Promise<unknown> =>
    ask(bus, STEER_MISSION, { missionId, commandId: randomUUID(), command: { action: 'cancel' } });
  const setup: LocalToolsSetup = {
    shell: false,
    web: false,
    mcp: {},
    folder: scratchFolder('config'),
    hostEnv: { PATH: process.env.PATH, MODEL_API_KEY: RUNNER_KEY },
    redact: redactor([RUNNER_KEY]),
    ...given,
  };
  const warn = vi.spyOn(bus.log, 'warn');
  const { tools, close } = await openLocalTools(setup, held);
  onTestFinished(async () => {
    warn.mockRestore();
    await close();
    held.release();
    await cancel();
  });
  return {
    held,
    setup,
    tools,
    close,
    cancel,
    warnings: () => warn.mock.calls.map((words) => words.at(-1)),
    call(name, input, callId = randomUUID()): Promise<ToolOutcome> {
      const tool = tools.find((each) => each.name === name);
      if (!tool) throw new Error(`${name} is not offered. ${warn.mock.calls.join(' ')}`);
      return tool.call(callId, input);
    },
    async write(file_path: string, content: string): Promise<ToolOutcome> {
      await held.demand(CALL_TOOL, { callId: randomUUID(), name: 'Read', input: { file_path } });
      return held.demand(CALL_TOOL, { callId: randomUUID(), name: 'Write', input: { file_path, content } });
    },
    async files(): Promise<Texts> {
      const { items } = accepted(await ask(bus, LIST_FILES, { missionId, limit: 1000 }));
      const read = async (file: FileContent): Promise<string[]> => [
        file.path,
        `${accepted(await fetchFile(bus, MISSION_FILES, missionId, file))}`,
      ];
      return Object.fromEntries(await Promise.all(items.map(read)));
    },
  };
}
