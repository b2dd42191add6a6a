/** One call through the AI SDK. Only this file and those behind it load the SDK. */
import { type CallWarning, generateText } from 'ai';
import { z } from 'zod';
import type { Fault } from '#contracts';
import { messageOf } from '#kit';
import { keyRemedy } from '../../models/key.ts';
import { PROVIDERS } from '../../models/providers.ts';
import { ConnectionError, fetchFor, HttpError } from '../../models/transport.ts';
import type { Question, Response } from '../player.ts';
import { BROKEN_OFF, CUT_OFF, FILTERED, httpFaultOf, MALFORMED, UNREACHABLE } from './fault.ts';
import type { ApiSettings } from './index.ts';

// The SDK would print its warnings between our log lines. They go into the attempt instead.
globalThis.AI_SDK_LOG_WARNINGS = false;

type Result = Awaited<ReturnType<typeof generateText>>;

/** How compatible servers say that they, and not the model, stopped. */
const SERVER_STOPS = ['error', 'abort', 'insufficient_system_resource'];

const figure = z.number().nonnegative().optional().catch(undefined);
/** What the SDK does not pass on. `cost` is OpenRouter's. */
const extrasSchema = z
  .object({
    model: z.string().optional().catch(undefined),
    modelVersion: z.string().optional().catch(undefined),
    usage: z.object({ total_tokens: figure, cost: figure }).optional().catch(undefined),
  })
  .catch({});

type Client = ReturnType<(typeof PROVIDERS)[keyof typeof PROVIDERS]>;
const clients = new WeakMap<ApiSettings, Client>();

/** Made once for an agent, since some providers build their schemas anew for each model. */
function clientOf(api: ApiSettings, hostEnv: NodeJS.ProcessEnv): Client {
  const { settings, endpoint, key } = api;
  const connection = { baseURL: endpoint.url, apiKey: key.value, fetch: fetchFor(endpoint, hostEnv) };
  const client = clients.get(api) ?? PROVIDERS[settings.provider](settings, connection);
  clients.set(api, client);
  return client;
}

export async function generate(
  api: ApiSettings,
  hostEnv: NodeJS.ProcessEnv,
  { prompt, signal }: Question,
): Promise<Response> {
  const { settings, key } = api;
  const result = generateText({
    ...clientOf(api, hostEnv),
    prompt,
    temperature: settings.temperature,
    abortSignal: signal,
    // The engine retries, off the clock and on the record.
    maxRetries: 0,
  });
  // No fault after an abort: whoever stopped the call knows why.
  return result.then(responseOf, (error) =>
    signal.aborted ? { reply: '' } : failureOf(error, keyRemedy(key)),
  );
}

export function responseOf(result: Result): Response {
  const { model, modelVersion, usage } = extrasSchema.parse(result.response.body);
  const { inputTokens: input, outputTokens = 0 } = result.usage;
  // Some compatible servers count reasoning only in the total.
  const output = Math.max(outputTokens, (usage?.total_tokens ?? 0) - (input ?? 0));
  const fault = faultOf(result);
  const evidence = fault?.kind === 'provider_unavailable' ? [JSON.stringify(result.response.body)] : [];
  return {
    reply: result.text,
    reasoning: result.reasoningText,
    stderr: [...evidence, ...(result.warnings ?? []).map(warningText)].join('\n'),
    model: model ?? modelVersion,
    // The SDK turns a missing count into 0, and no prompt is that short.
    tokens: input ? { input, output } : undefined,
    costUsd: usage?.cost,
    fault,
  };
}

function faultOf({ finishReason, rawFinishReason = '', text }: Result): Fault | undefined {
  if (finishReason === 'length' || rawFinishReason === 'model_length') return CUT_OFF;
  if (finishReason === 'content-filter') return FILTERED;
  if (SERVER_STOPS.includes(rawFinishReason)) return BROKEN_OFF;
  return finishReason === 'other' && rawFinishReason === '' && text === '' ? MALFORMED : undefined;
}

export function failureOf(error: unknown, remedy: string): Response {
  const failed = { reply: '', stderr: causesOf(error).map(messageOf).join(': ') };
  const http = causesOf(error).find((cause) => cause instanceof HttpError);
  if (http) return { ...failed, fault: httpFaultOf(http, remedy), isUnbilled: true };
  const connection = causesOf(error).find((cause) => cause instanceof ConnectionError);
  if (!connection) return { ...failed, fault: MALFORMED };
  return connection.wasSent
    ? { ...failed, fault: BROKEN_OFF }
    : { ...failed, fault: UNREACHABLE, isUnbilled: true };
}

export function causesOf(error: unknown): unknown[] {
  return error instanceof Error && error.cause ? [error, ...causesOf(error.cause)] : [error];
}

function warningText(warning: CallWarning): string {
  if (warning.type === 'other') return `Warning: ${warning.message}`;
  return `Warning about ${warning.feature}: ${warning.details ?? 'this model does not take it'}`;
}
