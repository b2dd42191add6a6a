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
  /** The agent's extra HTTP headers. `missing` lists the variables that the headers refer to but that are not set. */
  headers: { values: Record<string, string>; missing: readonly string[] };
  /** The `price` in the agents file, if any. */
  price: Price | null;
  /** The size of the model's context, if the agents file states it as `context_tokens`. */
  contextTokens?: number;
  /** The smallest context to request from a server, such as Ollama, that lets the caller choose the size. */
  minContextTokens?: number;
  hostEnv: NodeJS.ProcessEnv;
}

export interface ModelRequest {
  system?: string;
  messages: readonly ModelMessage[];
  /** Tools to offer the model. The model's tool calls are returned in `message`; this class never runs them. */
  tools?: readonly { name: string; description: string; inputSchema: Record<string, unknown> }[];
  signal: AbortSignal;
}

export interface ModelResult {
  text: string;
  reasoning: string;
  /** The reply in the form that the next request must include. Null when the model said nothing. */
  message: AssistantModelMessage | null;
  /** Why the reply must not be used. A call that the caller aborted in flight has no failure, but no reply either. */
  failure?: Failure;
  /** The call's usage. Its `costUsd` is the final cost after pricing, and is absent when the cost is unknown. */
  usage: UsageReport;
  /** How many of the input tokens in `usage` were spent on the extra call that checks for a truncated prompt. */
  checkInputTokens?: number;
  /** Whether the provider rejected the call or never received it, so that the call cost nothing. */
  isUnbilled: boolean;
  /** The provider's error text and the adapter's warnings. They may contain a key, so redact them before use. */
  diagnostics: string;
  /** The JSON body of the last HTTP request, or '' if none was made. */
  sent: string;
}

/** The adapter to use for a call, and what is known about the server at that moment. */
export interface Route {
  adapter: ProviderName;
  window: ContextWindow | undefined;
  dropsTools: boolean;
  remedies: Remedies;
}

// Import the AI SDK on first use, because it is slow to load and most runners never need it.
const loadCall = (): Promise<typeof import('./call.ts')> => import('./call.ts');

export class Model {
  readonly config: ModelConfig;
  readonly pricing: Pricing;
  readonly transport: Transport;
  /** Whether the price table knows the endpoint's host. Such hosts reject an over-long prompt and never truncate it. */
  readonly isHosted: boolean;
  /** The workarounds that earlier calls showed this model's server to need. */
  readonly workarounds = new Set<WorkaroundName>();
  /** The adapter to use, unless probing shows that the server is Ollama. */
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
    // Whose list prices apply. At an unknown host, such as a proxy, trust `provider` only if it is one of these,
    // because local servers imitate the other providers' APIs.
    const vendor = host ?? [...CHAT_VENDORS, 'anthropic'].find((name) => name === provider);
    this.config = config;
    this.pricing = new Pricing({ model, vendor, price: config.price ?? (isFree ? FREE : null) });
    this.transport = new Transport(endpoint, config.headers.values, config.hostEnv);
    this.isHosted = host !== undefined;
    this.adapter = (isCompatible && CHAT_VENDORS.find((name) => name === host)) || provider;
    if (this.adapter === 'mistral') this.workarounds.add('alternate_roles');
    const choice = { contextTokens, minContextTokens };
    this.#server =
      !this.isHosted && (isOllama || isCompatible || endpoint.localServer)
        ? new Server(this.transport, { url: endpoint.url, model, key: key.value, isOllama, choice })
        : null;
  }

  /** Why the model cannot be called and how to fix that, or null if it can. */
  get problem(): string | null {
    const { headers, key } = this.config;
    if (headers.missing[0])
      return `Its headers refer to ${headers.missing[0]}, which is not set. Set it where the runner starts.`;
    const garbled = Object.keys(headers.values).find((name) => /[^\t -~]/.test(headers.values[name] ?? ''));
    return garbled ? `Its header ${garbled} holds characters other than plain ASCII.` : keyProblem(key);
  }

  /** Loads the AI SDK, and the model if it runs in Ollama, so that a caller can do that before it starts a clock. */
  async prepare(signal: AbortSignal): Promise<void> {
    await Promise.all([loadCall(), this.#server?.load(signal)]);
  }

  /** The model's context window, as reported by the server or set in the agents file. */
  async contextWindow(): Promise<ContextWindow | undefined> {
    return (await this.#route()).window;
  }

  /** Returns the model's and the provider's failures in the result instead of throwing. Never retries a billed call. */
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
      // Use Ollama's native API, because only that API lets us set the context size and forbid truncation.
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
