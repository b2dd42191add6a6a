/** Makes one model call and classifies the result. This module imports the AI SDK, so model.ts loads it lazily. */

import { sum } from 'es-toolkit';
import { totalTokens } from '#contracts';
import { messageOf } from '#kit';
import { fillsContext, mayBeCut, mayLackMessages, withPaddedStart } from './cut-prompt.ts';
import {
  BLOCKED,
  BROKEN_OFF,
  contextFilled,
  EMPTY,
  type Failure,
  MALFORMED,
  NOT_A_RESPONSE,
  RESPONSE_TOO_LARGE,
  TOKEN_LIMIT,
  TOOL_CALL_AS_TEXT,
  TOOLS_DROPPED,
  UNPARSABLE_OUTPUT,
  UNREACHABLE,
} from './failure.ts';
import { type Answer, type Generation, generate } from './generate.ts';
import { failureOfHttp } from './http-failure.ts';
import type { Model, ModelRequest, ModelResult, Route } from './model.ts';
import { hasToolCallAsText, toolCallsOf } from './tool-calls.ts';
import { ConnectionError, HttpError, ResponseTooLargeError } from './transport.ts';
import type { UsageReport } from './usage.ts';
import { type WorkaroundName, workaroundFor } from './workarounds.ts';

/** The output token limit of the extra call in `checkPrompt`. It is the lowest that OpenAI's API allows. */
const CHECK_MAX_TOKENS = 16;
/** Finish reasons which mean that the server, not the model, ended the reply. */
const SERVER_STOP = /error|abort|cancel|timeout|insufficient_system_resource|^other$/i;
const FILTER_STOP =
  /sensitive|guardrail|content_filter|safety|recitation|prohibited|blocklist|refusal|^(?:spii|language)$/i;
const LENGTH_STOP = /^(?:model_length|max_tokens)$/i;
const UNPARSABLE_STOP = /(?:malformed|unexpected)_/i;
const CONTEXT_STOP = /model_context_window_exceeded/;

export async function callModel(model: Model, route: Route, request: ModelRequest): Promise<ModelResult> {
  const generation = await generateWithWorkarounds(model, route, request);
  const { answer, error, reports, sent } = generation;
  const check = answer && (await checkPrompt(model, route, request, generation));
  const failure = answer
    ? (check?.failure ?? failureOfAnswer(answer, generation, route, request))
    : failureOfError(generation, route, request.signal);
  const billed = [...reports, ...(check?.reports ?? [])].filter(isBilled);
  const counts = billed.flatMap(({ tokens }) => tokens ?? []);
  const isUnbilled = billed.length === 0 && wasRejectedUnbilled(generation);
  const evidence = error
    ? causesOf(error).map(messageOf).join(': ')
    : failure?.kind === 'outage' && generation.received;
  return {
    text: answer?.text ?? '',
    reasoning: answer?.reasoning ?? '',
    message: answer?.message ?? null,
    failure,
    usage: {
      ...reports.at(-1),
      tokens: counts.length > 0 ? totalTokens(counts) : undefined,
      costUsd: isUnbilled ? 0 : costOf(model, billed),
    },
    checkInputTokens: check?.reports?.[0]?.tokens?.input,
    isUnbilled,
    diagnostics: [evidence, ...(answer?.warnings ?? [])].filter(Boolean).join('\n'),
    sent,
  };
}

async function generateWithWorkarounds(
  model: Model,
  route: Route,
  request: ModelRequest,
): Promise<Generation> {
  const used = new Set<WorkaroundName>(model.workarounds);
  for (;;) {
    const generation = await generate(model, route, request, used);
    if (generation.answer) for (const name of used) model.workarounds.add(name);
    const rejection = causeOf(generation.error, HttpError);
    const isFree = rejection && [400, 422, 500].includes(rejection.status) && wasRejectedUnbilled(generation);
    const next = isFree && workaroundFor(rejection, generation.sent, used, route.adapter);
    if (!next) return generation;
    used.add(next);
  }
}

/** Checks that the server did not truncate the prompt. That may take a second call, whose usage is returned too. */
async function checkPrompt(
  model: Model,
  route: Route,
  request: ModelRequest,
  { reports, sent, received = '', answer }: Generation,
): Promise<{ failure?: Failure; reports?: UsageReport[] }> {
  const { window, remedies } = route;
  const tokens = reports[0]?.tokens;
  if (endedWith(answer, CONTEXT_STOP) || fillsContext(tokens, sent, window))
    return { failure: contextFilled(remedies.context) };
  if (!tokens || model.isHosted || route.adapter === 'ollama') return {};
  if (
    !mayBeCut(tokens.input, sent, window) &&
    !mayLackMessages(tokens.input, sent, received, request.messages)
  )
    return {};

  const padded = { ...request, messages: withPaddedStart(request.messages) };
  const brief = { max_tokens: CHECK_MAX_TOKENS, reasoning_effort: undefined };
  const check = await generate(model, route, padded, model.workarounds, brief);
  const counted = check.reports[0]?.tokens?.input;
  const wasCut = counted !== undefined && counted <= tokens.input;
  const message = `The server cut the prompt to ${tokens.input} tokens. ${remedies.context}`;
  return { failure: wasCut ? { kind: 'too_large', message } : undefined, reports: check.reports };
}

function failureOfAnswer(
  answer: Answer,
  { reports }: Generation,
  { dropsTools }: Route,
  { tools = [], messages }: ModelRequest,
): Failure | undefined {
  const { unified } = answer.finishReason;
  if (unified === 'length' || endedWith(answer, LENGTH_STOP)) return TOKEN_LIMIT;
  if (unified === 'content-filter' || endedWith(answer, FILTER_STOP)) return BLOCKED;
  if (endedWith(answer, UNPARSABLE_STOP)) return UNPARSABLE_OUTPUT;
  if (endedWith(answer, SERVER_STOP)) return BROKEN_OFF;
  if (toolCallsOf(answer.message).length > 0) return undefined;
  if (hasToolCallAsText(answer.text || answer.reasoning, tools)) return TOOL_CALL_AS_TEXT;
  // Older llama.cpp builds support tools even if the chat template does not, so do not fail a conversation that already
  // has a tool result.
  if (dropsTools && tools.length > 0 && !messages.some(({ role }) => role === 'tool')) return TOOLS_DROPPED;
  if (answer.text !== '' || answer.reasoning !== '') return undefined;
  // The reply is empty. It counts as the model's answer only with a finish reason and at least one output token.
  if (unified === 'other') return reports.some(isBilled) ? MALFORMED : NOT_A_RESPONSE;
  return reports[0]?.tokens?.output ? undefined : EMPTY;
}

function endedWith(answer: Answer | undefined, words: RegExp): boolean {
  const { raw = '', native = '' } = answer?.finishReason ?? {};
  return words.test(raw) || words.test(native);
}

function failureOfError(
  { error, reports, sent }: Generation,
  { remedies }: Route,
  signal: AbortSignal,
): Failure | undefined {
  const http = causeOf(error, HttpError);
  if (http) return failureOfHttp(http, remedies);
  if (causeOf(error, ResponseTooLargeError)) return RESPONSE_TOO_LARGE;
  const connection = causeOf(error, ConnectionError);
  // A prompt that was never sent is an outage even if the call timed out, because the model was not the slow one.
  if (connection?.wasSent === false || (signal.aborted && sent === '')) return UNREACHABLE;
  if (signal.aborted) return undefined;
  if (connection) return BROKEN_OFF;
  if (sent === '') return { kind: 'bad_history', message: 'The conversation cannot be sent to the model.' };
  return reports.some(isBilled) ? MALFORMED : NOT_A_RESPONSE;
}

function wasRejectedUnbilled({ error, reports, sent, status }: Generation): boolean {
  if (reports.some(isBilled)) return false;
  if (sent === '' || causeOf(error, ConnectionError)?.wasSent === false) return true;
  const http = causeOf(error, HttpError);
  // A server error inside an HTTP 200 happened after the model had started, so the call may be billed.
  return http !== undefined && !(status === 200 && http.status >= 500);
}

function isBilled({ tokens, costUsd }: UsageReport): boolean {
  return tokens !== undefined || Boolean(costUsd);
}

/** A call's cost in dollars. Each request is priced separately, as some providers charge more for a long prompt. */
function costOf({ pricing }: Model, billed: readonly UsageReport[]): number | undefined {
  const costs = (billed.length > 0 ? billed : [{}]).flatMap((report) => pricing.costOf(report) ?? []);
  return costs.length > 0 ? sum(costs) : undefined;
}

function causesOf(error: unknown): unknown[] {
  return error instanceof Error && error.cause ? [error, ...causesOf(error.cause)] : [error];
}

function causeOf<Kind>(error: unknown, kind: new (...parts: never[]) => Kind): Kind | undefined {
  return causesOf(error).find((cause): cause is Kind => cause instanceof kind);
}
