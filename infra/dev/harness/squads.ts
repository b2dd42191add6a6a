/** A whole stack for squads, a scripted model, and a tool that the test holds open. */
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import {
  ApiClient,
  type MissionView,
  messageSchema,
  missionCreatedSchema,
  squadEventSchema,
} from '#contracts';
import { missionRoute, readMission } from '../../cli/api/missions.ts';
import { type PrivateRunner, PrivateStack } from '../../cli/demo/private-stack.ts';
import { type Script, type ScriptedModel, startScriptedModel } from '../../cli/demo/scripted-model.ts';
import { type EngineKind, scriptedRoles } from '../../cli/demo/scripted-roles.ts';
import { scratchFolder } from './run.ts';

export const LEASE_MS = 2000;
export const USD_PER_CALL = 0.01;
/** A tool that every role has. A call of it waits for `Scenario.atGate`, so a test can hold an agent mid-turn. */
export const GATE = 'gate_pass';

const PRICE = { input: 10, output: 10 };
const USAGE = { input: 900, output: 100 };
const WAITING = { timeout: 100_000, interval: 50 };

export interface Scenario {
  engine: EngineKind;
  script: Script;
  atGate?(): Promise<void>;
  files?: Record<string, string>;
}

export interface RunningMission {
  model: ScriptedModel;
  /** The only runner at first, so every agent starts on it. */
  first: PrivateRunner;
  startRunner(): Promise<PrivateRunner>;
  read(): Promise<MissionView>;
  /** Resolves once the mission has paused or ended. */
  settled(): Promise<MissionView>;
  file(path: string): Promise<string>;
  /** `mail` gives the text of each message, and `activity` gives lines such as "resumed: …". */
  mail(): Promise<string[]>;
  activity(): Promise<string[]>;
}

export function until<Value>(
  condition: () => Value | Promise<Value>,
): ReturnType<typeof vi.waitUntil<Value>> {
  return vi.waitUntil(condition, WAITING);
}

/** Starts one stack, which a file's tests use in turn. Each test has a model and runners of its own. */
export class SquadHarness {
  stack!: PrivateStack;

  constructor() {
    beforeAll(async () => {
      this.stack = await PrivateStack.create(
        { AGORA_SQUAD_LEASE_MS: String(LEASE_MS) },
        scratchFolder('squad'),
      );
      await this.stack.install(console.error);
      await this.stack.start();
    });
    afterAll(() => this.stack?.remove());
  }

  async start({ engine, script, atGate, files }: Scenario): Promise<RunningMission> {
    const model = await startScriptedModel(async (view) => ({ ...(await script(view)), usage: USAGE }));
    const gate = await startGate(atGate);
    onTestFinished(async () => {
      await this.stack.killRunners();
      gate.close().closeAllConnections();
      await model.stop();
    });
    const mcp = { gate: { url: `http://127.0.0.1:${(gate.address() as AddressInfo).port}/mcp` } };
    const config = scriptedRoles(engine, model.url, { price: PRICE, ...(atGate && { mcp }) });
    const startRunner = (): Promise<PrivateRunner> => this.stack.startRunner(config);
    const first = await startRunner();

    const api = new ApiClient(this.stack.url);
    const request = { goal: 'Do as the script says.', files };
    const { missionId } = await api.create('/api/missions', request, missionCreatedSchema);
    const route = missionRoute(missionId);
    // Cancelling a mission that has ended fails, which is fine.
    onTestFinished(() => api.post(`${route}/cancel`, {}, z.void().catch(undefined)).catch(() => {}));
    const read = (): Promise<MissionView> => readMission(api, missionId);
    return {
      model,
      first,
      startRunner,
      read,
      settled: () => until(async () => (await read()).status !== 'running').then(read),
      file: async (path) => Buffer.from(await api.download(`${route}/files/${path}`)).toString(),
      mail: async () =>
        (await api.get(`${route}/messages?limit=200`, messageSchema.array())).map(({ content }) => content),
      activity: async () =>
        (await api.get(`${route}/activity?limit=200`, squadEventSchema.array())).flatMap(({ data }) =>
          'kind' in data ? `${data.kind}: ${data.text}` : [],
        ),
    };
  }
}

async function startGate(atGate: Scenario['atGate']): Promise<Server> {
  const http = createServer(async (request, response) => {
    const server = new McpServer({ name: 'gate', version: '1' });
    server.registerTool('pass', {}, async () => {
      await atGate?.();
      return { content: [{ type: 'text', text: 'Passed the gate.' }] };
    });
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  return http;
}
