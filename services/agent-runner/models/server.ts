/** Probes a self-hosted model server for its type and its real context size. */
import { z } from 'zod';
import { parseJson } from '#contracts';
import { memoizeFor } from '#kit';
import { serverRootOf } from './endpoint.ts';
import type { Transport } from './transport.ts';

/** How long a probe's result, with the server's context size, is cached. Short, as a restart may change the size. */
const KEEP_SIZE_MS = 2000;
const KEEP_UNKNOWN_MS = 60_000;
const PROBE_TIMEOUT_MS = 3000;
const SHOW_TIMEOUT_MS = 30_000;
const LOAD_TIMEOUT_MS = 300_000;
/** The context to request from Ollama, whose default of as few as 4,096 tokens is too small for reasoning or squads. */
const OLLAMA_CONTEXT_TOKENS = 32_768;

/** How many tokens a prompt and its reply may have together. */
export interface ContextWindow {
  tokens: number;
  /** Advice on how to enlarge the context window. */
  remedy: string;
  /** Whether the size comes only from the agents file, so that the server's real context may be smaller. */
  isUnconfirmed?: boolean;
}

export interface ServerInfo {
  isOllama: boolean;
  window?: ContextWindow;
  /** Whether the server silently ignores tools, because its chat template does not support them. */
  dropsTools?: boolean;
}

export interface ServerOptions {
  url: string;
  model: string;
  /** A bearer token, or ''. */
  key: string;
  /** Whether the agents file names Ollama as the provider. */
  isOllama: boolean;
  /**
   * Set if the caller can choose Ollama's context size: exactly `contextTokens`, or else at least `minContextTokens`.
   */
  choice?: { contextTokens?: number; minContextTokens?: number };
}

const size = z.int().positive();
const ollamaVersionSchema = z.object({ version: z.string().regex(/^\d+\.\d+\.\d+/) });
const ollamaModelSchema = z.object({
  remote_host: z.string().optional(),
  parameters: z.string().default(''),
  model_info: z.record(z.string(), z.unknown()).nullish(),
});
const ollamaLoadedSchema = z.object({
  models: z.array(z.object({ name: z.string(), context_length: size })),
});
const llamaCppSchema = z.object({
  default_generation_settings: z.object({ n_ctx: size }),
  chat_template_caps: z.object({ supports_tools: z.boolean().optional() }).optional(),
});
const vllmSchema = z.object({ data: z.array(z.object({ id: z.string(), max_model_len: size.nullish() })) });
const lmStudioSchema = z.object({ loaded_context_length: size });

export class Server {
  readonly #transport: Transport;
  readonly #options: ServerOptions;
  #isOllama: boolean;
  #unknownUntil = 0;
  #isAnswering = false;
  #ollamaDefaultTokens: number | undefined;

  constructor(transport: Transport, options: ServerOptions) {
    this.#transport = transport;
    this.#options = options;
    this.#isOllama = options.isOllama;
  }

  /** Probes the server. Never rejects: the model call that follows will report any problem with the server. */
  readonly describe: () => Promise<ServerInfo> = memoizeFor(KEEP_SIZE_MS, async () => {
    if (Date.now() < this.#unknownUntil) return { isOllama: false };
    this.#isAnswering = true;
    const [version, other] = this.#isOllama
      ? []
      : await Promise.all([this.#ask('/api/version', ollamaVersionSchema), this.#describeOther()]);
    this.#isOllama ||= version !== undefined && !other?.window;
    if (this.#isOllama) return { isOllama: true, window: await this.#ollamaWindow() };
    // Pause probing a server that answers but states no context size. Keep probing one that is down or loading.
    if (!other?.window && this.#isAnswering) this.#unknownUntil = Date.now() + KEEP_UNKNOWN_MS;
    return { isOllama: false, ...other };
  });

  /** Makes Ollama load the model now, so that the loading time does not count as the agent's thinking time. */
  async load(signal: AbortSignal): Promise<void> {
    const { isOllama, window } = await this.describe();
    if (isOllama && window) await this.#loadInOllama({ num_ctx: window.tokens }, signal);
  }

  async #describeOther(): Promise<Omit<ServerInfo, 'isOllama'>> {
    const { model } = this.#options;
    const name = encodeURIComponent(model);
    const [llamaCpp, vllm, lmStudio] = await Promise.all([
      this.#ask(`/props?model=${name}`, llamaCppSchema),
      this.#ask('/v1/models', vllmSchema),
      this.#ask(`/api/v0/models/${name}`, lmStudioSchema),
    ]);
    const window =
      windowOf(
        llamaCpp?.default_generation_settings.n_ctx,
        'Start llama-server with a larger --ctx-size (-c).',
      ) ??
      windowOf(
        vllm?.data.find(({ id }) => id === model)?.max_model_len,
        'Start it with a larger --max-model-len.',
      ) ??
      windowOf(lmStudio?.loaded_context_length, 'Load the model with a larger context length.');
    return { window, dropsTools: llamaCpp?.chat_template_caps?.supports_tools === false };
  }

  /** The context size to request from Ollama, capped at the model's trained size, as Ollama would silently cap it. */
  async #ollamaWindow(): Promise<ContextWindow | undefined> {
    const { model, choice } = this.#options;
    const signal = AbortSignal.timeout(SHOW_TIMEOUT_MS);
    const shown = await this.#ask('/api/show', ollamaModelSchema, { model }, signal);
    if (!shown || shown.remote_host) return undefined;
    if (!choice)
      return windowOf(await this.#ollamaOwnTokens(), 'Start Ollama with a larger OLLAMA_CONTEXT_LENGTH.');
    const { contextTokens, minContextTokens = 0 } = choice;
    const info = shown.model_info ?? {};
    const trained = size
      .catch(Number.POSITIVE_INFINITY)
      .parse(info[`${info['general.architecture']}.context_length`]);
    const inModelfile = Number(/^num_ctx\s+(\d+)/m.exec(shown.parameters)?.[1]);
    const wanted =
      contextTokens ?? Math.max(inModelfile || (await this.#ollamaDefault(trained)), minContextTokens);
    return wanted < trained
      ? {
          tokens: wanted,
          remedy: `Ollama is asked for a context (num_ctx) of ${wanted} tokens. Raise the agent's "context_tokens" in the agents file.`,
        }
      : {
          tokens: trained,
          remedy: `The model was trained for a context of ${trained} tokens, and "context_tokens" cannot raise that. Choose a model with a larger one.`,
        };
  }

  /** The larger of our default context size and Ollama's. Ollama's is read once, as that may reload the model. */
  async #ollamaDefault(trained: number): Promise<number> {
    if (trained > OLLAMA_CONTEXT_TOKENS) this.#ollamaDefaultTokens ??= (await this.#ollamaOwnTokens()) ?? 0;
    return Math.max(OLLAMA_CONTEXT_TOKENS, this.#ollamaDefaultTokens ?? 0);
  }

  /** The context size that Ollama uses by default. Ollama reports it only for a loaded model. */
  async #ollamaOwnTokens(): Promise<number | undefined> {
    await this.#loadInOllama({});
    const loaded = await this.#ask('/api/ps', ollamaLoadedSchema);
    const model = this.#options.model.toLowerCase();
    return loaded?.models.find(({ name }) => [model, `${model}:latest`].includes(name.toLowerCase()))
      ?.context_length;
  }

  async #loadInOllama(options: object, signal?: AbortSignal): Promise<void> {
    const limited = AbortSignal.any([AbortSignal.timeout(LOAD_TIMEOUT_MS), ...(signal ? [signal] : [])]);
    await this.#ask('/api/generate', z.unknown(), { model: this.#options.model, options }, limited);
  }

  async #ask<Value>(
    path: string,
    schema: z.ZodType<Value>,
    body?: object,
    signal = AbortSignal.timeout(PROBE_TIMEOUT_MS),
  ): Promise<Value | undefined> {
    const { url, key } = this.#options;
    const headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};
    const response = await this.#transport
      .send({ url: serverRootOf(url) + path, headers, body: body && JSON.stringify(body), signal })
      .catch(() => null);
    if (response ? response.status === 503 : !signal.aborted) this.#isAnswering = false;
    return response?.status === 200 ? parseJson(response.body, schema) : undefined;
  }
}

function windowOf(tokens: number | null | undefined, change: string): ContextWindow | undefined {
  return tokens ? { tokens, remedy: `The server's context is ${tokens} tokens. ${change}` } : undefined;
}
