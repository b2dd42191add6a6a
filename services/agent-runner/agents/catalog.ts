import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type AgentOffer, type AgentRef, type Announcement, agentToken } from '#contracts';
import { childController, type Logger, messageOf, pause } from '#kit';
import type { CatalogConfig } from '../config.ts';
import { CLI_NAMES } from '../players/cli/index.ts';
import type { Agent } from './agent.ts';
import { parseAgentsFile, readAgentsFile } from './agents-file.ts';
import { definedAgent, detectedCli } from './defined-agent.ts';

// Polled, because file watching misses the mounted folders of containers and editors that replace a file.
const REFRESH_EVERY_MS = 1000;
const KEEP_RETIRED_FOR_MS = 24 * 3_600_000;
const MAX_RETIRED = 64;

type Listing = Omit<Announcement, 'version' | 'runner_id'>;

interface Served {
  ref: AgentRef;
  agent: Agent;
  neededAt: number;
}

/**
 * The agents that this runner can play, kept in step with the agents file. An agent that is edited or
 * removed is retired: no new match gets it, but it finishes those that pinned it.
 */
export class Catalog {
  readonly #config: CatalogConfig;
  readonly #env: NodeJS.ProcessEnv;
  readonly #builtIn: readonly Agent[];
  #source: string | null = null;
  #agents: readonly Agent[] = [];
  #served = new Map<string, Served>();
  #change = childController();
  #listing: Listing = { changed_at: new Date().toISOString(), agents: [], retired: [], config_problem: null };

  private constructor(config: CatalogConfig, env: NodeJS.ProcessEnv, builtIn: readonly Agent[]) {
    this.#builtIn = builtIn;
    this.#config = config;
    this.#env = env;
  }

  /** Throws a `ConfigError` when the agents file is wrong. */
  static async load(
    config: CatalogConfig,
    env: NodeJS.ProcessEnv,
    builtIn: readonly Agent[],
  ): Promise<Catalog> {
    const catalog = new Catalog(config, env, builtIn);
    await catalog.#readFile();
    await catalog.#examine(null);
    return catalog;
  }

  get listing(): Listing {
    return this.#listing;
  }

  /** Aborts when the listing next changes. */
  get nextChange(): AbortSignal {
    return this.#change.signal;
  }

  /** Every version whose jobs this runner takes, the retired ones included. */
  get served(): AgentRef[] {
    return [...this.#served.values()].map(({ ref }) => ref);
  }

  /** The agent for a job. Being asked for keeps a retired one from being dropped. */
  use(ref: AgentRef): Agent | null {
    const served = this.#served.get(agentToken(ref));
    if (served) served.neededAt = Date.now();
    return served?.agent ?? null;
  }

  async watch(log: Logger, signal: AbortSignal): Promise<void> {
    await pause(REFRESH_EVERY_MS, signal);
    while (!signal.aborted) {
      const problem = await this.#readFile().then(() => null, messageOf);
      if (problem && problem !== this.#listing.config_problem)
        log.warn(`Keeping the agents as they were.\n${problem}`);
      await this.#examine(problem);
      await pause(REFRESH_EVERY_MS, signal);
    }
  }

  async #readFile(): Promise<void> {
    const { AGORA_CONFIG, AGORA_DETECT_CLIS } = this.#config;
    const path = resolve(AGORA_CONFIG ?? 'agora.yaml');
    const source = await readAgentsFile(path, AGORA_CONFIG !== undefined);
    if (source === this.#source) return;
    const definitions = parseAgentsFile(source, path);
    this.#agents = [
      ...this.#builtIn,
      ...Object.entries(definitions).map(([id, definition]) =>
        definedAgent(id, definition, dirname(path), this.#env),
      ),
      ...CLI_NAMES.filter((cli) => !(cli in definitions)).map((cli) =>
        detectedCli(cli, AGORA_DETECT_CLIS, this.#env),
      ),
    ];
    this.#source = source;
  }

  async #examine(config_problem: string | null): Promise<void> {
    const examined = await Promise.all(
      this.#agents.map(async (agent) => ({ agent, offer: await offerOf(agent) })),
    );
    const now = Date.now();
    const offered = new Set(examined.map(({ offer }) => agentToken(offer)));
    const current = examined
      .filter(({ offer }) => offer.problem === null)
      .map(({ agent, offer: { id, config_id } }) => ({ ref: { id, config_id }, agent, neededAt: now }));
    const retired = [...this.#served.values()]
      .filter(({ ref, neededAt }) => !offered.has(agentToken(ref)) && now - neededAt < KEEP_RETIRED_FOR_MS)
      .sort((a, b) => b.neededAt - a.neededAt)
      .slice(0, MAX_RETIRED);
    this.#served = new Map([...current, ...retired].map((served) => [agentToken(served.ref), served]));
    this.#list({
      agents: examined.map(({ offer }) => offer),
      retired: retired.map(({ ref }) => ref),
      config_problem,
    });
  }

  #list(next: Omit<Listing, 'changed_at'>): void {
    const { changed_at, ...last } = this.#listing;
    if (isDeepStrictEqual(next, last)) return;
    this.#listing = {
      ...next,
      changed_at: isDeepStrictEqual(next.agents, last.agents) ? changed_at : new Date().toISOString(),
    };
    const change = this.#change;
    this.#change = childController();
    change.abort();
  }
}

async function offerOf({ player, identify, redact: _, ...offer }: Agent): Promise<AgentOffer> {
  const problem = await player
    .diagnose()
    .catch((error: unknown) => `It could not be checked: ${messageOf(error)}`);
  return { ...offer, config_id: await identify(), problem };
}
