import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { omit } from 'es-toolkit';
import { type AgentOffer, type AgentRef, type Announcement, agentToken } from '#contracts';
import { childController, type Logger, messageOf, pause } from '#kit';
import type { CatalogConfig } from '../config.ts';
import type { Agent, CallLimit } from '../moves/agent.ts';
import { CLI_NAMES } from '../moves/players/cli/index.ts';
import { type FilledRole, offerOfRole } from '../squad/roles/filled-role.ts';
import { parseAgentsFile, readAgentsFile } from './agents-file.ts';
import { abridged } from './configuration.ts';
import { definedAgents, detectedCli } from './defined-agent.ts';
import { fillRoles } from './roles.ts';

// How often the agents file is read. File watchers miss changes in container mounts and files that editors replace.
const REFRESH_EVERY_MS = 1000;
const KEEP_RETIRED_FOR_MS = 24 * 3_600_000;
const MAX_RETIRED = 64;

type Listing = Omit<Announcement, 'version' | 'runner_id'>;

interface Served {
  ref: AgentRef;
  agent: Agent;
  usedAt: number;
}

/**
 * The agents and squad roles that this runner offers, kept in sync with the agents file. When an agent is edited or
 * removed, its old version is retired: that version gets no new matches, but finishes those that it has started.
 */
export class Catalog {
  readonly #config: CatalogConfig;
  readonly #env: NodeJS.ProcessEnv;
  readonly #builtIn: readonly Agent[];
  #source: string | null = null;
  #served = new Map<string, Served>();
  #change = childController();
  agents: readonly Agent[] = [];
  /** The ids of the agents that the agents file defines. */
  definedIds: readonly string[] = [];
  roles: readonly FilledRole[] = [];
  /** The squad roles that can run now. */
  readyRoles: readonly FilledRole[] = [];
  /** What this runner announces on the roster. */
  listing: Listing = { changed_at: new Date().toISOString(), agents: [], retired: [], config_problem: null };

  private constructor(config: CatalogConfig, env: NodeJS.ProcessEnv, builtIn: readonly Agent[]) {
    this.#builtIn = builtIn;
    this.#config = config;
    this.#env = env;
  }

  /** Reads the agents file into a new catalog. Throws a `ConfigError` if the file is invalid. */
  static async load(
    config: CatalogConfig,
    env: NodeJS.ProcessEnv,
    builtIn: readonly Agent[],
  ): Promise<Catalog> {
    const catalog = new Catalog(config, env, builtIn);
    await catalog.#readFile();
    await catalog.#refreshListing(null);
    return catalog;
  }

  /** A signal that aborts when `listing` next changes. */
  get nextChange(): AbortSignal {
    return this.#change.signal;
  }

  /** Every agent version that this runner takes jobs for, including the retired ones. */
  get served(): AgentRef[] {
    return [...this.#served.values()].map(({ ref }) => ref);
  }

  /** Looks up the agent for a job. Each lookup extends the time for which a retired version is kept. */
  use(ref: AgentRef): Agent | null {
    const served = this.#served.get(agentToken(ref));
    if (served) served.usedAt = Date.now();
    return served?.agent ?? null;
  }

  /** An agent's concurrency limit. If the agent sets its own, the latest value applies to its retired versions too. */
  limitOf(ref: AgentRef): CallLimit | null {
    const latest = this.agents.find(({ id }) => id === ref.id)?.limit;
    return latest?.scope === 'agent' ? latest : (this.#served.get(agentToken(ref))?.agent.limit ?? null);
  }

  async watch(log: Logger, signal: AbortSignal): Promise<void> {
    await pause(REFRESH_EVERY_MS, signal);
    while (!signal.aborted) {
      const problem = await this.#readFile().then(() => null, messageOf);
      if (problem && problem !== this.listing.config_problem)
        log.warn(`Keeping the agents as they were.\n${problem}`);
      await this.#refreshListing(problem);
      await pause(REFRESH_EVERY_MS, signal);
    }
  }

  async #readFile(): Promise<void> {
    const { AGORA_CONFIG, AGORA_DETECT_CLIS } = this.#config;
    const path = resolve(AGORA_CONFIG ?? 'agora.yaml');
    const source = await readAgentsFile(path, AGORA_CONFIG !== undefined);
    if (source === this.#source) return;
    const file = parseAgentsFile(source, path);
    const [definitions, folder] = [file.agents, dirname(path)];
    this.agents = [
      ...this.#builtIn,
      ...definedAgents(definitions, folder, this.#env),
      ...CLI_NAMES.filter((cli) => !(cli in definitions)).map((cli) =>
        detectedCli(cli, AGORA_DETECT_CLIS, this.#env),
      ),
    ];
    this.roles = fillRoles(file, { folder, hostEnv: this.#env, detectLogin: AGORA_DETECT_CLIS });
    this.definedIds = Object.keys(definitions);
    this.#source = source;
  }

  async #refreshListing(config_problem: string | null): Promise<void> {
    const offers = await Promise.all(
      this.agents.map(async (agent) => ({ agent, offer: await offerOf(agent, this.agents.length) })),
    );
    const roles = await Promise.all(this.roles.map(offerOfRole));
    this.readyRoles = this.roles.filter((_, index) => roles[index]?.problem === null);
    const now = Date.now();
    const offered = new Set(offers.map(({ offer }) => agentToken(offer)));
    const current = offers
      .filter(({ offer }) => offer.problem === null)
      .map(({ agent, offer: { id, config_id } }) => ({ ref: { id, config_id }, agent, usedAt: now }));
    const retired = [...this.#served.values()]
      .filter(({ ref, usedAt }) => !offered.has(agentToken(ref)) && now - usedAt < KEEP_RETIRED_FOR_MS)
      .sort((a, b) => b.usedAt - a.usedAt)
      .slice(0, MAX_RETIRED);
    this.#served = new Map([...current, ...retired].map((served) => [agentToken(served.ref), served]));
    this.#setListing({
      agents: offers.map(({ offer }) => offer),
      retired: retired.map(({ ref }) => ref),
      config_problem,
      roles,
    });
  }

  #setListing(next: Omit<Listing, 'changed_at'>): void {
    const { changed_at, ...last } = this.listing;
    if (isDeepStrictEqual(next, last)) return;
    this.listing = {
      ...next,
      changed_at: isDeepStrictEqual(next.agents, last.agents) ? changed_at : new Date().toISOString(),
    };
    const change = this.#change;
    this.#change = childController();
    change.abort();
  }
}

async function offerOf(agent: Agent, agentCount: number): Promise<AgentOffer> {
  const problem = await agent.player
    .diagnose()
    .catch((error: unknown) => `It could not be checked: ${messageOf(error)}`);
  const { config_id, configuration } = await agent.identify();
  return {
    ...omit(agent, ['player', 'identify', 'limit', 'template', 'redact', 'pricing']),
    config_id,
    configuration: abridged(configuration, agentCount),
    concurrency: agent.limit?.calls ?? null,
    problem,
  };
}
