import { onTestFinished } from 'vitest';
import type { Fault } from '#contracts';
import { type ModelApi, startModelApi } from '#harness/model-api';
import { parseAgentsFile } from '../catalog/agents-file.ts';
import { definedAgents } from '../catalog/defined-agent.ts';
import { modelOf } from '../catalog/kinds.ts';
import type { Model } from '../models/model.ts';
import type { Agent } from '../moves/agent.ts';
import { askForMove } from '../moves/ask-for-move.ts';

/** Neither its variable's name nor its shape says that it is a key. */
export const KEY = 'open-sesame-0123';

/** The model of an `api` entry, by default an openai-compatible one. */
export function modelFor(entry: object): Model {
  const definition = {
    kind: 'api',
    provider: 'openai-compatible',
    model: 'm',
    api_key_env: 'SESAME',
    ...entry,
  };
  const { mine } = parseAgentsFile(JSON.stringify({ agents: { mine: definition } }), 'agora.yaml').agents;
  return modelOf(mine as Parameters<typeof modelOf>[0], { SESAME: KEY });
}

export function agentOf(entry: object, env: NodeJS.ProcessEnv = { SESAME: KEY }): Agent {
  const { agents } = parseAgentsFile(JSON.stringify({ agents: { mine: entry } }), 'agora.yaml');
  return definedAgents(agents, '.', env)[0] as Agent;
}

export function ask(agent: Agent, faults: Fault[] = []): ReturnType<typeof askForMove> {
  return askForMove(
    agent,
    { moves: [3], faults, timeout_ms: agent.timeout_ms },
    new AbortController().signal,
  );
}

export async function mockApi(...given: Parameters<typeof startModelApi>): Promise<ModelApi> {
  const api = await startModelApi(...given);
  onTestFinished(() => api.stop());
  return api;
}
