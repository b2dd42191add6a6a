import { onTestFinished } from 'vitest';
import type { Fault } from '#contracts';
import { type ModelApi, startModelApi } from '#testing/model-api';
import type { Agent } from '../agents/agent.ts';
import { parseAgentsFile } from '../agents/agents-file.ts';
import { definedAgents } from '../agents/defined-agent.ts';
import { askForMove } from '../jobs/call-agent.ts';

/** Neither its variable's name nor its shape says that it is a key. */
export const KEY = 'open-sesame-0123';

export function agentOf(entry: object, env: NodeJS.ProcessEnv = { SESAME: KEY }): Agent {
  const { agents } = parseAgentsFile(JSON.stringify({ agents: { mine: entry } }), 'agora.yaml');
  return definedAgents(agents, '.', env)[0] as Agent;
}

export function ask(agent: Agent, faults: Fault[] = []): ReturnType<typeof askForMove> {
  return askForMove(agent, { moves: [3], faults, timeoutMs: agent.timeout_ms }, new AbortController().signal);
}

export async function mockApi(answer: Parameters<typeof startModelApi>[0]): Promise<ModelApi> {
  const api = await startModelApi(answer);
  onTestFinished(() => api.stop());
  return api;
}
