/** Makes one call to the model, and works out what the mission is charged for it. */
import type { AssistantModelMessage, ModelMessage } from 'ai';
import { excerpt, type Usage } from '#contracts';
import { timeoutController } from '#kit';
import type { Failure } from '../../models/failure.ts';
import type { Model, ModelResult } from '../../models/model.ts';
import { withEstimates } from '../../models/usage.ts';
import { splitReasoning } from '../../moves/reply/split-reasoning.ts';
import type { AgentTurn } from '../driver/driver.ts';
import { usageOf } from '../driver/usage.ts';
import type { ApiRole } from './index.ts';

const MAX_QUOTED_CHARS = 400;

export interface Answer {
  /** The model's message, to add to the conversation. Null when the model said nothing. */
  reply: AssistantModelMessage | null;
  said: string;
  /** What to charge. Null if the call was not billed, and `unknown` if it may have been but gave no usage. */
  usage: Usage | null | 'unknown';
  /** Why the reply must not be used. */
  failure?: Failure;
  /** The provider's or the model's own words about the failure. */
  evidence: string;
}

export async function askModel(
  { model, callTimeoutMs, redact }: ApiRole,
  { systemPrompt: system, tools, signal }: Pick<AgentTurn, 'systemPrompt' | 'tools' | 'signal'>,
  messages: readonly ModelMessage[],
): Promise<Answer> {
  const call = timeoutController(callTimeoutMs, signal);
  try {
    const result = await model.call({ system, messages, tools, signal: call.signal });
    const wasCutShort = call.signal.aborted && !result.message;
    const timeout: Failure = {
      kind: 'outage',
      message: `The model did not answer within ${callTimeoutMs / 1000} s.`,
    };
    const failure = result.failure ?? (wasCutShort ? timeout : undefined);
    return {
      reply: result.message,
      said: splitReasoning(result.text).answer,
      usage: chargeFor(model, { ...result, failure }),
      failure,
      evidence: excerpt(redact(result.diagnostics || result.text), MAX_QUOTED_CHARS),
    };
  } finally {
    call.abort();
  }
}

function chargeFor(
  { config, pricing }: Model,
  { usage, checkInputTokens, isUnbilled, failure, message, sent }: ModelResult,
): Answer['usage'] {
  if (isUnbilled) return null;
  const { model } = config.settings;
  // `isAside` keeps a failed call out of the measure of how full the conversation is.
  const aside = failure && { isAside: true };
  if (failure && !message && !usage.tokens)
    return usage.costUsd === undefined
      ? 'unknown'
      : { ...usageOf(model, { input: 0, output: 0 }, usage.costUsd), ...aside };
  const tokens = withEstimates(usage.tokens, sent, JSON.stringify(message?.content ?? ''));
  const costUsd = usage.costUsd ?? pricing.costOf({ ...usage, tokens });
  return { ...usageOf(model, tokens, costUsd), ...aside, checkInputTokens };
}
