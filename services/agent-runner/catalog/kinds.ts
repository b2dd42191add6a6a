/** Builds the parts of an agent that depend on its kind: command, cli, api or a2a. */
import { resolve } from 'node:path';
import type { Price } from '#contracts';
import { endpointOf } from '../models/endpoint.ts';
import { type Key, keyOf } from '../models/key.ts';
import { Model } from '../models/model.ts';
import { Pricing } from '../models/prices.ts';
import { isKnownToReason } from '../models/settings.ts';
import { type Agent, configIdOf, type Identity } from '../moves/agent.ts';
import { baseUrlOf } from '../moves/players/a2a/address.ts';
import { a2aPlayer } from '../moves/players/a2a/index.ts';
import { apiPlayer } from '../moves/players/api.ts';
import { cliFingerprint, cliPlayer, DEFAULT_MODELS } from '../moves/players/cli/index.ts';
import { commandPlayer } from '../moves/players/command.ts';
import { wordingOf } from '../moves/prompt.ts';
import { hashBotFiles } from './bot-files/index.ts';
import { commandWithoutKeys, fieldsWithoutKeys, withoutKeys } from './configuration.ts';
import type { Definition } from './definitions.ts';
import { resolveHeaders, type Variables } from './variables.ts';

type Defined<Kind> = Extract<Definition, { kind: Kind }>;

export interface AgentContext {
  /** The folder of the agents file. */
  folder: string;
  hostEnv: NodeJS.ProcessEnv;
  variables: Variables;
}

export interface KindParts
  extends Pick<
    Agent,
    'model' | 'description' | 'player' | 'identify' | 'price' | 'pricing' | 'reasoning' | 'max_tokens'
  > {
  /** Whether the model may reason or load for minutes. If so, the agent gets a longer default time limit for a move. */
  isSlow?: boolean;
  localServer?: string | null;
  reportsCost?: boolean;
}

export function partsOf(definition: Definition, context: AgentContext): KindParts {
  switch (definition.kind) {
    case 'command':
      return commandParts(definition, context);
    case 'cli':
      return cliParts(definition, context);
    case 'api':
      return apiParts(definition, context);
    case 'a2a':
      return a2aParts(definition, context);
  }
}

/** The secrets that an agent's definition refers to, even if their variables' names do not look secret. */
export function secretsOf(definition: Definition, hostEnv: NodeJS.ProcessEnv): string[] {
  if (definition.kind === 'a2a') return [tokenOf(definition, hostEnv).value];
  if (definition.kind !== 'api') return [];
  const { provider, api_key_env, base_url, headers = {} } = definition;
  return [
    keyOf(provider, api_key_env, hostEnv).value,
    ...endpointOf(provider, base_url).secrets,
    ...resolveHeaders(headers, hostEnv).secrets,
  ];
}

function commandParts(definition: Defined<'command'>, { folder, variables }: AgentContext): KindParts {
  const { command, cwd, prompt } = definition;
  const workFolder = resolve(folder, cwd);
  const launch = { command, folder: workFolder, env: Object.fromEntries(variables.settings) };
  return {
    model: null,
    description: 'A program from the agents file.',
    ...pricedBy(definition),
    player: commandPlayer({ command, cwd: workFolder, env: variables.values }),
    async identify(): Promise<Identity> {
      const hashes = await hashBotFiles(launch, definition.files);
      return {
        config_id: configIdOf('command', command, cwd, variables.settings, wordingOf(prompt), hashes),
        configuration: {
          command: commandWithoutKeys(command),
          cwd,
          env: writtenSettings(definition.env, variables),
          files: Object.fromEntries(hashes.map(([name, hash]) => [withoutKeys(name), hash])),
        },
      };
    },
  };
}

function cliParts(definition: Defined<'cli'>, { hostEnv, variables }: AgentContext): KindParts {
  const { cli, model = DEFAULT_MODELS[cli], prompt } = definition;
  const identity = {
    config_id: configIdOf('cli', cli, model, variables.settings, wordingOf(prompt), cliFingerprint(cli)),
    configuration: { cli, model, env: writtenSettings(definition.env, variables) },
  };
  return {
    model,
    description: `The ${cli} CLI, with no tools.`,
    player: cliPlayer({ cli, model, env: variables.values }, hostEnv),
    identify: async () => identity,
    ...pricedBy(definition, model, cli === 'copilot' ? 'github-copilot' : undefined),
    reasoning: isKnownToReason(model) ? { effort: null } : undefined,
    isSlow: isKnownToReason(model),
    reportsCost: cli === 'claude',
  };
}

function apiParts(definition: Defined<'api'>, { hostEnv }: AgentContext): KindParts {
  const { system, prompt } = definition;
  const model = modelOf(definition, hostEnv);
  const { settings, endpoint } = model.config;
  // These settings are hashed as JSON, which omits undefined ones, so a new optional setting changes no `config_id`.
  const playing = { ...settings, system };
  const identity = {
    config_id: configIdOf('api', playing, endpoint.url, wordingOf(prompt)),
    configuration: {
      ...playing,
      extra_body: settings.extra_body && fieldsWithoutKeys(settings.extra_body),
      base_url: endpoint.url,
    },
  };
  const effort = settings.reasoning_effort;
  const reasons = effort ? effort !== 'none' : isKnownToReason(settings.model);
  return {
    model: settings.model,
    description: `A model behind the ${settings.provider} API.`,
    player: apiPlayer(model, system),
    identify: async () => identity,
    price: model.pricing.price,
    reasoning: reasons ? { effort: effort ?? null } : undefined,
    max_tokens: settings.max_tokens,
    isSlow: effort !== undefined || reasons || endpoint.localServer !== null,
    localServer: endpoint.localServer,
  };
}

/** The model of an `api` agent. A squad role may override the price and require a larger context. */
export function modelOf(
  definition: Defined<'api'>,
  hostEnv: NodeJS.ProcessEnv,
  { price = definition.price, minContextTokens }: { price?: Price; minContextTokens?: number } = {},
): Model {
  const { provider, model, temperature, reasoning_effort, max_tokens, top_p, seed, extra_body } = definition;
  return new Model({
    // Do not reorder these keys: their order affects the `config_id`.
    settings: { provider, model, temperature, reasoning_effort, max_tokens, top_p, seed, extra_body },
    endpoint: endpointOf(provider, definition.base_url),
    key: keyOf(provider, definition.api_key_env, hostEnv),
    headers: resolveHeaders(definition.headers ?? {}, hostEnv),
    price: price ?? null,
    contextTokens: definition.context_tokens,
    minContextTokens,
    hostEnv,
  });
}

function a2aParts(definition: Defined<'a2a'>, { hostEnv }: AgentContext): KindParts {
  const url = baseUrlOf(definition.url);
  const identity = {
    config_id: configIdOf('a2a', url, wordingOf(definition.prompt)),
    configuration: { url },
  };
  return {
    model: null,
    description: 'A remote agent, called over A2A.',
    ...pricedBy(definition),
    player: a2aPlayer({ url, key: tokenOf(definition, hostEnv), hostEnv }),
    identify: async () => identity,
  };
}

function pricedBy(
  { price }: Definition,
  model: string | null = null,
  vendor?: string,
): Pick<KindParts, 'price' | 'pricing'> {
  const pricing = new Pricing({ model, vendor, price: price ?? null });
  return { price: pricing.price, pricing };
}

function tokenOf({ api_key_env }: Defined<'a2a'>, hostEnv: NodeJS.ProcessEnv): Key {
  return { variable: api_key_env ?? null, value: (api_key_env && hostEnv[api_key_env]?.trim()) || '' };
}

/** The agent's non-secret `env` as written in the agents file. `${NAME}` stays unexpanded, as it may be secret. */
function writtenSettings(written: Record<string, string>, { settings }: Variables): Record<string, string> {
  return Object.fromEntries(settings.map(([name]) => [name, withoutKeys(written[name] ?? '')]));
}
