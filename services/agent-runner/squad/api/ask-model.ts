/** One model call. The AI SDK is given the tools' schemas, and never runs them. */
import {
  type AssistantModelMessage,
  generateText,
  jsonSchema,
  type ModelMessage,
  type ToolSet,
  wrapLanguageModel,
} from 'ai';
import type { TurnEnd, Usage } from '#contracts';
import { childController } from '#kit';
import { costOfCall } from '../../jobs/cost.ts';
import { PROVIDERS } from '../../models/providers.ts';
import { fetchFor } from '../../models/transport.ts';
import { responseOf } from '../../players/api/generate.ts';
import { estimatedTokens } from '../estimate.ts';
import type { Turn } from '../turn.ts';
import { type Failure, failureOfCall } from './failure.ts';
import type { ApiModel } from './index.ts';
import { distinctCallIds, mapToolCalls, sendable } from './messages.ts';

/** What Anthropic charges for its five-minute cache, as shares of the price of input. */
const CACHE_WRITE_SHARE = 1.25;
const CACHE_READ_SHARE = 0.1;
const CACHE_UP_TO_HERE = { anthropic: { cacheControl: { type: 'ephemeral' } } };

type Generated = Awaited<ReturnType<typeof generateText>>;

export interface Answer {
  /** Null when the model said nothing. */
  reply: AssistantModelMessage | null;
  said: string;
  usage: Usage;
  /** Set when the provider broke off, although it billed the call. */
  end: TurnEnd | null;
}

type Asker = Pick<Turn, 'systemPrompt' | 'tools' | 'signal'>;

export async function askModel(
  model: ApiModel,
  turn: Asker,
  history: readonly ModelMessage[],
): Promise<Answer | Failure> {
  const { settings, endpoint, key, hostEnv, callTimeoutMs } = model;
  const connection = { baseURL: endpoint.url, apiKey: key.value, fetch: fetchFor(endpoint, hostEnv) };
  const provided = PROVIDERS[settings.provider](settings, connection);
  const messages = history.map(sendable);
  const last = messages.at(-1);
  if (last && settings.provider === 'anthropic')
    messages.splice(-1, 1, { ...last, providerOptions: CACHE_UP_TO_HERE });
  const call = childController(turn.signal);
  const timer = setTimeout(() => call.abort(), callTimeoutMs);
  try {
    const generated = await generateText({
      ...provided,
      model: wrapLanguageModel({ model: provided.model, middleware: distinctCallIds(history) }),
      system: turn.systemPrompt,
      messages,
      tools: toolSetOf(turn, model),
      temperature: settings.temperature,
      abortSignal: call.signal,
      // The coordinator waits out an outage, with no runner held up.
      maxRetries: 0,
    });
    return answerOf(generated, model);
  } catch (error) {
    if (!call.signal.aborted) return failureOfCall(error, model);
    const reason = `The model did not answer within ${callTimeoutMs / 1000} s.`;
    const end: TurnEnd = turn.signal.aborted ? { kind: 'interrupted' } : { kind: 'outage', reason };
    return { end, isUnbilled: false };
  } finally {
    clearTimeout(timer);
    call.abort();
  }
}

/** OpenAI is strict unless told otherwise, and then makes the model fill in every optional field. */
function toolSetOf({ tools }: Asker, { settings }: ApiModel): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      name,
      {
        description,
        inputSchema: jsonSchema(inputSchema),
        ...(settings.provider === 'openai' && { strict: false }),
      },
    ]),
  );
}

function answerOf(generated: Generated, model: ApiModel): Answer {
  const response = responseOf(generated);
  const message = generated.response.messages.find((each) => each.role === 'assistant');
  // The AI SDK blanks an input that is not JSON, and a tool must not be run on that.
  const reply =
    message &&
    mapToolCalls(message, (call, index) => ({ ...call, input: generated.toolCalls[index]?.input }));
  // A server that counts nothing must still be held by the limits.
  const tokens = response.tokens ?? {
    input: estimatedTokens(generated.request.body),
    output: estimatedTokens(message?.content),
  };
  const { cacheReadTokens = 0, cacheWriteTokens = 0 } =
    model.settings.provider === 'anthropic' ? generated.usage.inputTokenDetails : {};
  const charged =
    tokens.input + cacheWriteTokens * (CACHE_WRITE_SHARE - 1) + cacheReadTokens * (CACHE_READ_SHARE - 1);
  const { fault } = response;
  return {
    reply: reply ?? null,
    said: generated.text,
    usage: {
      model: model.settings.model,
      inputTokens: Math.round(tokens.input),
      outputTokens: Math.round(tokens.output),
      costUsd: costOfCall(
        { kind: 'api', price: model.price },
        { ...response, tokens: { ...tokens, input: charged } },
      ),
    },
    end: fault?.kind === 'provider_unavailable' ? { kind: 'outage', reason: fault.message } : null,
  };
}
