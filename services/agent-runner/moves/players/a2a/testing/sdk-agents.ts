/** Agents built on the servers of the official SDKs, each of which plays a column in a task's artifact. */
import { randomUUID } from 'node:crypto';
import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import * as current from '@a2a-js/sdk/server';
import * as old from 'a2a-sdk-03/server';
import { type Site, startSite } from './site.ts';

interface Position {
  match_id: string | null;
  side: string;
  legal_columns: number[];
}

export interface SdkAgent extends Site {
  turns: (Position & { contextId: string })[];
  cancelled: string[];
}

type Choose = (position: Position) => number | Promise<number>;

const ABOUT = {
  name: 'Rival',
  description: 'Plays Connect Four.',
  version: '2.1',
  capabilities: {},
  defaultInputModes: ['text/plain', 'application/json'],
  defaultOutputModes: ['application/json'],
  skills: [],
};

const leftmost: Choose = ({ legal_columns }) => legal_columns[0] ?? 0;

export async function startCurrentAgent(choose = leftmost): Promise<SdkAgent> {
  const site = await startSite();
  const agent: SdkAgent = { ...site, turns: [], cancelled: [] };
  const endpoint = { url: `${site.url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' };
  const card = AgentCard.fromJSON({ ...ABOUT, supportedInterfaces: [endpoint] });
  const contexts = new Map<string, string>();
  const ending = (taskId: string, state: string) =>
    current.AgentEvent.statusUpdate(
      TaskStatusUpdateEvent.fromJSON({ taskId, contextId: contexts.get(taskId), status: { state } }),
    );
  const executor: current.AgentExecutor = {
    async execute({ taskId, contextId, userMessage }, bus) {
      const position = userMessage.parts[1]?.content?.value as Position;
      contexts.set(taskId, contextId);
      agent.turns.push({ ...position, contextId });
      const status = { state: 'TASK_STATE_WORKING' };
      bus.publish(current.AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status })));
      const artifact = { artifactId: randomUUID(), parts: [{ data: { column: await choose(position) } }] };
      bus.publish(
        current.AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact })),
      );
      bus.publish(ending(taskId, 'TASK_STATE_COMPLETED'));
    },
    async cancelTask(taskId, bus) {
      agent.cancelled.push(taskId);
      bus.publish(ending(taskId, 'TASK_STATE_CANCELED'));
    },
  };
  const transport = new current.JsonRpcTransportHandler(
    new current.DefaultRequestHandler(card, new current.InMemoryTaskStore(), executor),
  );
  site.routes['/.well-known/agent-card.json'] = () => ({ json: AgentCard.toJSON(card) });
  site.routes['/rpc'] = async ({ body, headers }) => {
    const requestedVersion = String(headers['a2a-version']);
    current.validateVersion(requestedVersion, card, 'JSONRPC');
    return { json: await transport.handle(body, new current.ServerCallContext({ requestedVersion })) };
  };
  return agent;
}

export async function startOldAgent(choose = leftmost): Promise<SdkAgent> {
  const site = await startSite();
  const agent: SdkAgent = { ...site, turns: [], cancelled: [] };
  const card = { ...ABOUT, url: `${site.url}/rpc`, protocolVersion: '0.3.0' };
  const executor: old.AgentExecutor = {
    async execute({ taskId, contextId, userMessage }, bus) {
      const position = userMessage.parts.find((part) => part.kind === 'data')?.data as unknown as Position;
      agent.turns.push({ ...position, contextId });
      bus.publish({ kind: 'task', id: taskId, contextId, status: { state: 'working' } });
      const parts = [{ kind: 'data' as const, data: { column: await choose(position) } }];
      bus.publish({ kind: 'artifact-update', taskId, contextId, artifact: { artifactId: 'move', parts } });
      bus.publish({ kind: 'status-update', taskId, contextId, status: { state: 'completed' }, final: true });
      bus.finished();
    },
    cancelTask: async (taskId) => void agent.cancelled.push(taskId),
  };
  const transport = new old.JsonRpcTransportHandler(
    new old.DefaultRequestHandler(card, new old.InMemoryTaskStore(), executor),
  );
  site.routes['/.well-known/agent-card.json'] = () => ({ json: card });
  site.routes['/rpc'] = async ({ body }) => ({ json: await transport.handle(body) });
  return agent;
}
