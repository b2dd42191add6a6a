/**
 * Implements `agora doctor --try`: one real move from an agent, or one tool call from a squad role, without a stack.
 */
import { union, uniqBy } from 'es-toolkit';
import type { Attempt, Fault } from '#contracts';
import { ConfigError, parseEnv } from '#kit';
import { catalogConfigSchema } from '../config.ts';
import type { Agent } from '../moves/agent.ts';
import { askForMove } from '../moves/ask-for-move.ts';
import type { FilledRole } from '../squad/roles/filled-role.ts';
import { BOTS } from './built-in.ts';
import { Catalog } from './catalog.ts';

export { type RoleTrial, tryRole } from '../squad/trial.ts';

const POSITION = [3, 3];
const REMEDIES: Partial<Record<Fault['kind'], string>> = {
  invalid_reply: 'It should answer with one digit from 0 to 6; a "prompt" of its own may help.',
  timeout: 'Raise "timeout_ms".',
  provider_unavailable: 'A match would wait and ask again.',
};

export interface Trial {
  agent: string;
  column: number | null;
  /** What went wrong and how to fix it, or null if the agent made a move. */
  problem: string | null;
  /** The record of the call to the agent, or null if the agent could not be called. */
  attempt: Attempt | null;
}

/**
 * The agents and roles that `ids` names, or, with no `ids`, those in the agents file. Naming an agent also selects one
 * role that uses it. Throws a `ConfigError` for an invalid file or an unknown id.
 */
export async function whatToTry(
  env: NodeJS.ProcessEnv,
  ids: readonly string[],
): Promise<{ agents: Agent[]; roles: FilledRole[] }> {
  const catalog = await Catalog.load(parseEnv(catalogConfigSchema, env), env, BOTS);
  const known = [...catalog.agents.map(({ id }) => id), ...catalog.roles.map(({ role }) => role)];
  const choices = `These can be tried: ${known.join(', ')}.`;
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined) throw new ConfigError(`There is no agent "${unknown}" to try. ${choices}`);

  const wanted = ids.length > 0 ? [...new Set(ids)] : catalog.definedIds;
  const agents = wanted.flatMap((id) => catalog.agents.filter((agent) => agent.id === id));
  const implied = catalog.roles.filter(
    ({ driver, filledBy }) =>
      filledBy !== null && (ids.length === 0 || (driver.kind === 'api' && ids.includes(filledBy))),
  );
  // Calls cost money, so of the unnamed roles that share a model, try only the first. That is the Director if it is
  // among them, and its prompt is the longest.
  const roles = union(
    catalog.roles.filter(({ role }) => ids.includes(role)),
    uniqBy(implied, ({ filledBy }) => filledBy),
  );
  if (agents.length + roles.length === 0)
    throw new ConfigError(`No agent is configured. Add one to agora.yaml, or name one. ${choices}`);
  return { agents, roles };
}

export async function tryAgent(agent: Agent): Promise<Trial> {
  const trial = { agent: agent.id, column: null, problem: await agent.player.diagnose(), attempt: null };
  if (trial.problem !== null) return trial;
  const question = { moves: POSITION, faults: [], timeout_ms: agent.timeout_ms };
  const { attempt, reading } = await askForMove(agent, question, new AbortController().signal);
  if (!reading)
    return { ...trial, attempt, problem: 'This machine slept or stalled during the call. Try again.' };
  if ('column' in reading) return { ...trial, attempt, column: reading.column };
  return { ...trial, attempt, problem: `${reading.fault.message} ${remedyFor(reading.fault)}`.trim() };
}

function remedyFor({ kind, cause }: Fault): string {
  return cause === 'token_limit'
    ? 'Raise "max_tokens", or lower "reasoning_effort".'
    : (REMEDIES[kind] ?? '');
}
