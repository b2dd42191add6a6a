import type { AgentOffer, RoleOffer } from '#contracts';
import { ConfigError, parseEnv } from '#kit';
import { catalogConfigSchema } from '../config.ts';
import { BOTS } from './built-in.ts';
import { Catalog } from './catalog.ts';

/** Loads the agents file without a running stack, and returns what a runner would offer or why it would not start. */
export async function checkAgents(
  env: NodeJS.ProcessEnv,
): Promise<{ problem: string | null; agents: AgentOffer[]; roles: RoleOffer[] }> {
  try {
    const catalog = await Catalog.load(parseEnv(catalogConfigSchema, env), env, BOTS);
    const { agents, roles = [] } = catalog.listing;
    return { problem: null, agents, roles };
  } catch (error) {
    if (error instanceof ConfigError) return { problem: error.message, agents: [], roles: [] };
    throw error;
  }
}
