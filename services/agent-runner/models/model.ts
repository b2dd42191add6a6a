/** A model behind an HTTP API. Moves, squads and `agora doctor --try` all call it through this class. */
import type { AssistantModelMessage, ModelMessage } from 'ai';
import type { Price } from '#contracts';
import type { Endpoint } from './endpoint.ts';
import type { Failure } from './failure.ts';
import type { Remedies } from './http-failure.ts';
import { type Key, keyProblem, keyRemedy } from './key.ts';
import { FREE, Pricing, vendorAt } from './prices.ts';
import { type ContextWindow, Server, type ServerInfo } from './server.ts';
import type { ModelSettings, ProviderName } from './settings.ts';
import { Transport } from './transport.ts';
import type { UsageReport } from './usage.ts';
import type { WorkaroundName } from './workarounds.ts';

/** An openai-compatible entry at one of these vendors' addresses gets that vendor's adapter. */
const CHAT_VENDORS: readonly ProviderName[] = ['openrouter', 'deepseek', 'groq', 'mistral'];
const OLLAMA_CLOUD_MODEL = /[:-]cloud$/;

export interface ModelConfig {
  settings: ModelSettings;
  endpoint: Endpoint;
  key: Key;
  /** The agent's own. `missing` names the variables that they refer to, and that are not set. */
  headers: { values: Record<string, string>; missing: readonly string[] };
  /** From the agents file. */
  price: Price | null;
  /** The agent's `context_tokens`. */
  contextTokens?: number;
  /** What a server that lets its caller choose is asked for at least. */
  minContextTokens?: number;
  hostEnv: NodeJS.ProcessEnv;
}

export interface ModelRequest {
  system?: string;
  messages: readonly ModelMessage[];
  /** The model is told of them. Its calls come back in `message`, and are never run here. */
  tools?: readonly { name: string; description: string; inputSchema: Record<string, unknown> }[];
  signal: AbortSignal;
}

export interface ModelResult {
  text: string;
  reasoning: string;
  /** The reply as a conversation must send it back. Null when the model said nothing. */
  message: AssistantModelMessage | null;
  /** Why the reply must not be used. It is not set for a call that was aborted under way: the caller knows why. */
  failure?: Failure;
  /** `costUsd` is final here, and absent when the cost is not known. */
  usage: UsageReport;
  /** The part of the input in `usage` that went to checking that the prompt was not cut. */
  checkInputTokens?: number;
  /** The provider turned the call away, or never got it. */
  isUnbilled: boolean;
  /** The provider's own words about a failure, and the adapter's warnings. They may hold a key. */
  diagnostics: string;
  /** The body of the request. */
  sent: string;
}

/** How one call reaches the model. */
export interface Route {
  adapter: ProviderName;
  window: ContextWindow | undefined;
  dropsTools: boolean;
  remedies: Remedies;
}

// Loaded late, since the AI SDK is slow to load and most runners have no use for it.
const loadCall = (): Promise<typeof import('./call.ts')> => import('./call.ts');

export class Model {
  readonly config: ModelConfig;
  readonly pricing: Pricing;
  readonly transport: Transport;
  /** A hosted service that the price table knows. Those refuse a prompt that is too long, and never cut it. */
  readonly isHosted: boolean;
  /** Those that this model's server has turned out to need. */
  readonly workarounds = new Set<WorkaroundName>();
  /** Its adapter, unless its server turns out to be Ollama. */
  readonly adapter: ProviderName;
  readonly #server: Server | null;

  constructor(config: ModelConfig) {
    const { settings, endpoint, key, contextTokens, minContextTokens } = config;
    const { provider, model } = settings;
    const host = vendorAt(endpoint.url);
    const isCompatible = provider === 'openai-compatible';
    const isOllama = provider === 'ollama';
    const isFree =
      isOllama && !OLLAMA_CLOUD_MODEL.test(model) && new URL(endpoint.url).hostname !== 'ollama.com';
    // Behind a proxy, these providers' models still cost their list prices. The others' APIs also serve local models.
    const vendor = host ?? [...CHAT_VENDORS, 'anthropic'].find((name) => name === provider);
    this.config = config;
    this.pricing = new Pricing({ model, vendor, price: config.price ?? (isFree ? FREE : null) });
    this.transport = new Transport(endpoint, config.headers.values, config.hostEnv);
    this.isHosted = host !== undefined;
    this.adapter = (isCompatible && CHAT_VENDORS.find((name) => name === host)) || provider;
    if (this.adapter === 'mistral') this.workarounds.add('alternate_roles');
    const options = {
      url: endpoint.url,
      model,
      key: key.value,
      isOllama,
      choice: { contextTokens, minContextTokens },
    };
    this.#server =
      !this.isHosted && (isOllama || isCompatible || endpoint.localServer)
        ? new Server(this.transport, options)
        : null;
  }

  /** Why it cannot be called, with the remedy, or null. */
  get problem(): string | null {
    const { headers, key } = this.config;
    if (headers.missing[0])
      return `Its headers refer to ${headers.missing[0]}, which is not set. Set it where the runner starts.`;
    const garbled = Object.keys(headers.values).find((name) => /[^\t -~]/.test(headers.values[name] ?? ''));
    return garbled ? `Its header ${garbled} holds characters other than plain ASCII.` : keyProblem(key);
  }

  /** Does the slow work that a call would otherwise begin with, so that a caller can keep it off a clock. */
  async prepare(signal: AbortSignal): Promise<void> {
    await Promise.all([loadCall(), this.#server?.load(signal)]);
  }

  /** The real context, as the server or the agents file gives it. */
  async contextWindow(): Promise<ContextWindow | undefined> {
    return (await this.#route()).window;
  }

  /** Resolves for every failure of the model or its provider, and after an abort. It never repeats a billed call. */
  async call(request: ModelRequest): Promise<ModelResult> {
    const [{ callModel }, route] = await Promise.all([loadCall(), this.#route()]);
    return callModel(this, route, request);
  }

  async #route(): Promise<Route> {
    const { key, contextTokens } = this.config;
    const server: ServerInfo = (await this.#server?.describe()) ?? { isOllama: false };
    const window =
      contextTokens && contextTokens < (server.window?.tokens ?? Number.POSITIVE_INFINITY)
        ? {
            tokens: contextTokens,
            isUnconfirmed: !server.window,
            remedy: `The agent's "context_tokens" is ${contextTokens}. Raise that in the agents file, and the server's context with it.`,
          }
        : server.window;
    return {
      // Only Ollama's own API can be told the context size, and not to cut a prompt.
      adapter: server.isOllama ? 'ollama' : this.adapter,
      window,
      dropsTools: server.dropsTools === true,
      remedies: {
        key: keyRemedy(key),
        model: 'Check "model" and "base_url" in the agents file.',
        address: 'Set "base_url" to the final address.',
        context:
          window?.remedy ??
          (this.isHosted
            ? 'Shorten the prompt, lower "max_tokens", or choose a model with a larger context.'
            : 'Give the server a larger context (--ctx-size in llama.cpp, OLLAMA_CONTEXT_LENGTH in Ollama), and state it in the agent\'s "context_tokens".'),
      },
    };
  }
}
