/** Calls the AI SDK once, and records the HTTP requests and responses of that call. */
import {
  type AssistantModelMessage,
  type CallWarning,
  type FinishReason,
  generateText,
  jsonSchema,
  type ModelMessage,
  type ToolSet,
  wrapLanguageModel,
} from 'ai';
import { merge } from 'es-toolkit';
import { parseJson } from '#contracts';
import { ADAPTERS } from './adapters.ts';
import { nativeFinishReason, normalized, withReasoningAsSent } from './chat-format.ts';
import { errorInSuccess } from './http-failure.ts';
import type { Model, ModelRequest, Route } from './model.ts';
import type { ModelSettings } from './settings.ts';
import { distinctCallIds, mapToolCalls, sendable } from './tool-calls.ts';
import { HttpError } from './transport.ts';
import { type UsageReport, usageIn } from './usage.ts';
import { type RequestBody, type WorkaroundName, withWorkarounds } from './workarounds.ts';

// The SDK would print its warnings between our log lines. They go into the diagnostics instead.
globalThis.AI_SDK_LOG_WARNINGS = false;

const CACHE_UP_TO_HERE = { anthropic: { cacheControl: { type: 'ephemeral' } } };

export interface Answer {
  text: string;
  reasoning: string;
  message: AssistantModelMessage | null;
  /** `native` is the upstream provider's finish reason, which a router such as OpenRouter may have mapped to `stop`. */
  finishReason: { unified: FinishReason; raw?: string; native?: string };
  warnings: string[];
}

export interface Generation {
  /** Exactly one of `answer` and `error` is set. */
  answer?: Answer;
  error?: unknown;
  /** The token usage of each HTTP response. Gemini's adapter makes several requests for one long reply. */
  reports: UsageReport[];
  /** The last request's body, or '' if none was made. */
  sent: string;
  /** The last response's body. */
  received?: string;
  status?: number;
}

export async function generate(
  model: Model,
  route: Route,
  { system, messages, tools = [], signal }: ModelRequest,
  workarounds: ReadonlySet<WorkaroundName>,
  overrides: Partial<ModelSettings> = {},
): Promise<Generation> {
  const { endpoint, key } = model.config;
  const settings = { ...model.config.settings, ...overrides };
  const isConversation = tools.length > 0;
  const isGeneric = route.adapter === 'openai-compatible';
  const generation: Generation = { reports: [], sent: '' };
  let parsed: unknown;

  const send: typeof fetch = async (url, { headers, body } = {}) => {
    const written: RequestBody = JSON.parse(String(body));
    const amended = merge(amend?.(written) ?? written, settings.extra_body ?? {});
    generation.sent = JSON.stringify(withWorkarounds(amended, workarounds));
    const response = await model.transport.send({ url: String(url), headers, body: generation.sent, signal });
    parsed = parseJson(response.body) ?? undefined;
    generation.received = response.body;
    generation.status = response.status;
    generation.reports.push(usageIn(parsed));
    if (response.status >= 300) throw new HttpError(response.status, response.headers, response.body);
    const error = errorInSuccess(parsed, response.headers);
    if (error) throw error;
    return new Response(isGeneric && parsed ? JSON.stringify(normalized(parsed)) : response.body, {
      headers: response.headers,
    });
  };
  const { amend, ...adapter } = ADAPTERS[route.adapter](settings, {
    connection: { baseURL: endpoint.url, apiKey: key.value, fetch: send },
    isConversation,
    contextTokens: route.window?.tokens,
    workarounds,
  });

  try {
    const history = messages.map(sendable);
    const result = await generateText({
      maxOutputTokens: settings.max_tokens,
      temperature: settings.temperature,
      topP: settings.top_p,
      seed: settings.seed,
      ...adapter,
      model: wrapLanguageModel({ model: adapter.model, middleware: distinctCallIds(messages) }),
      system,
      messages: route.adapter === 'anthropic' && isConversation ? cached(history) : history,
      tools: isConversation ? toolSetOf(tools, route) : undefined,
      abortSignal: signal,
      // The game-engine and squad-coordinator retry instead, which records each retry and keeps it off the clock.
      maxRetries: 0,
    });
    const answer = answerOf(result, parsed);
    if (isGeneric && answer.message) answer.message = withReasoningAsSent(answer.message, parsed);
    return { ...generation, answer };
  } catch (error) {
    return { ...generation, error };
  }
}

function cached(messages: ModelMessage[]): ModelMessage[] {
  const last = messages.at(-1);
  return last ? messages.with(-1, { ...last, providerOptions: CACHE_UP_TO_HERE }) : messages;
}

/** Converts the tools for the AI SDK. OpenAI's strict mode is off, as it makes the model fill all optional fields. */
function toolSetOf(tools: NonNullable<ModelRequest['tools']>, { adapter }: Route): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      name,
      { description, inputSchema: jsonSchema(inputSchema), ...(adapter === 'openai' && { strict: false }) },
    ]),
  );
}

function answerOf(result: Awaited<ReturnType<typeof generateText>>, body: unknown): Answer {
  const message = result.response.messages.find((each) => each.role === 'assistant');
  return {
    text: result.text,
    reasoning: result.reasoningText ?? '',
    // Restore each call's raw input. The AI SDK blanks input that is not JSON, and a tool must not run on the blank.
    message: message
      ? mapToolCalls(message, (call, index) => ({ ...call, input: result.toolCalls[index]?.input }))
      : null,
    finishReason: {
      unified: result.finishReason,
      raw: result.rawFinishReason,
      native: nativeFinishReason(body),
    },
    warnings: (result.warnings ?? []).map(warningText),
  };
}

function warningText(warning: CallWarning): string {
  if (warning.type === 'other') return `Warning: ${warning.message}`;
  return `Warning about ${warning.feature}: ${warning.details ?? 'this model does not take it'}`;
}
