/** One real move from an agent, with no stack: what `agora doctor --try` does. */
import type { Attempt, Fault } from '#contracts';
import { ConfigError, parseEnv } from '#kit';
import type { Agent } from './agents/agent.ts';
import { BOTS } from './agents/built-in.ts';
import { Catalog } from './agents/catalog.ts';
import { catalogConfigSchema } from './config.ts';
import { askForMove } from './jobs/call-agent.ts';
import { CUT_OFF } from './players/api/fault.ts';

const POSITION = [3, 3];

export interface Trial {
  agent: string;
  column: number | null;
  /** What went wrong, with the remedy; null when it moved. */
  problem: string | null;
  /** Null when it could not be called. */
  attempt: Attempt | null;
}

/** Those named, or else those in the agents file. Throws a `ConfigError` for a wrong file or id. */
export async function agentsToTry(env: NodeJS.ProcessEnv, ids: readonly string[]): Promise<Agent[]> {
  const catalog = await Catalog.load(parseEnv(catalogConfigSchema, env), env, BOTS);
  const choices = `These can be tried: ${catalog.agents.map(({ id }) => id).join(', ')}.`;
  const wanted = ids.length > 0 ? [...new Set(ids)] : catalog.definedIds;
  if (wanted.length === 0)
    throw new ConfigError(`No agent is configured. Add one to agora.yaml, or name one. ${choices}`);
  return wanted.map((id) => {
    const agent = catalog.agents.find((known) => known.id === id);
    if (!agent) throw new ConfigError(`There is no agent "${id}" to try. ${choices}`);
    return agent;
  });
}

export async function tryAgent(agent: Agent): Promise<Trial> {
  const trial = { agent: agent.id, column: null, problem: await agent.player.diagnose(), attempt: null };
  if (trial.problem !== null) return trial;
  const turn = { moves: POSITION, faults: [], timeoutMs: agent.timeout_ms };
  const { attempt, reading } = await askForMove(agent, turn, new AbortController().signal);
  if (!reading)
    return { ...trial, attempt, problem: 'This machine slept or stalled during the call. Try again.' };
  if ('column' in reading) return { ...trial, attempt, column: reading.column };
  return { ...trial, attempt, problem: `${reading.fault.message} ${remedyFor(reading.fault)}`.trim() };
}

function remedyFor({ kind, message }: Fault): string {
  if (message === CUT_OFF.message) return 'Raise "max_tokens", or lower "reasoning_effort".';
  switch (kind) {
    case 'invalid_reply':
      return 'It should answer with one digit from 0 to 6; a "prompt" of its own may help.';
    case 'timeout':
      return 'Raise "timeout_ms".';
    case 'provider_unavailable':
      return 'A match would wait and ask again.';
    default:
      return '';
  }
}
