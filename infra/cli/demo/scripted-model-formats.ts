/** How Anthropic's Messages API and OpenAI's chat completions encode a request, a reply and an error. */
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { parseJson } from '#contracts';
import { bareName, type ModelRequest, type Step } from './scripted-model-view.ts';

export interface ScriptedUsage {
  /** Input tokens, not counting the cached ones below, which only the Anthropic format reports. */
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite5m?: number;
  cacheWrite1h?: number;
  webSearches?: number;
}

export interface Output {
  model: string;
  text: string;
  reasoning?: string;
  /** Whether the reply stopped at the token limit. */
  isCutOff?: boolean;
  calls: { id: string; name: string; input: unknown }[];
  usage: ScriptedUsage;
  stopReason?: string;
}

export interface ReplyFormat {
  /** Matches the path of a model call. */
  path: RegExp;
  /** The body of a reply that is not streamed. */
  whole(output: Output): object;
  /** The server-sent events of a streamed reply. */
  events?(output: Output): object[];
  error(status: number, message: string, code?: string): object;
}

export interface Format extends ReplyFormat {
  read(json: unknown): ModelRequest;
}

const textsSchema = z
  .union([z.string(), z.array(z.object({ text: z.string().default('') }))])
  .nullish()
  .transform((content) => (Array.isArray(content) ? content.map(({ text }) => text) : [content ?? '']));

const blockSchema = z.object({
  type: z.string(),
  text: z.string().default(''),
  id: z.string().default(''),
  name: z.string().default(''),
  input: z.unknown().optional(),
  tool_use_id: z.string().default(''),
  content: z.unknown().optional(),
  is_error: z.boolean().default(false),
});

const messagesRequestSchema = z.object({
  model: z.string(),
  stream: z.boolean().default(false),
  system: textsSchema,
  tools: z.array(z.object({ name: z.string() })).default([]),
  messages: z.array(
    z.object({
      role: z.string(),
      content: z.preprocess(
        (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content),
        z.array(blockSchema),
      ),
    }),
  ),
});

/** The Agent SDK may append its hooks' text to a tool's result. This finds where that text begins. */
const ADDED_TO_RESULT = /\n+(?=<system-reminder>)/;

function stepsOfBlock(role: string, block: z.infer<typeof blockSchema>): Step[] {
  const { type, text, id, name, input } = block;
  if (type === 'text') return [{ kind: role === 'assistant' ? 'assistant' : 'user', text }];
  if (type === 'tool_use') return [{ kind: 'call', id, name: bareName(name), input }];
  if (type !== 'tool_result') return [];
  const [result = '', ...added] = textsSchema.parse(block.content).join('\n').split(ADDED_TO_RESULT);
  return [
    { kind: 'result', id: block.tool_use_id, text: result, isError: block.is_error },
    ...added.map((each): Step => ({ kind: 'user', text: each })),
  ];
}

type Block =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'tool_use'; input: unknown };

interface AnthropicMessage extends Record<string, unknown> {
  content: Block[];
  usage: Record<string, unknown>;
}

function anthropicMessage({
  stopReason,
  isCutOff,
  model,
  text,
  reasoning,
  calls,
  usage,
}: Output): AnthropicMessage {
  const { input, output, cacheRead = 0, cacheWrite5m = 0, cacheWrite1h = 0, webSearches = 0 } = usage;
  return {
    id: `msg_${randomUUID().replaceAll('-', '')}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [
      ...(reasoning ? [{ type: 'thinking' as const, thinking: reasoning, signature: 'signed' }] : []),
      ...(text || calls.length === 0 ? [{ type: 'text' as const, text }] : []),
      ...calls.map((call) => ({ type: 'tool_use' as const, ...call })),
    ],
    stop_reason: stopReason ?? (isCutOff ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn'),
    usage: {
      input_tokens: input,
      output_tokens: output,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite5m + cacheWrite1h,
      cache_creation: { ephemeral_5m_input_tokens: cacheWrite5m, ephemeral_1h_input_tokens: cacheWrite1h },
      server_tool_use: { web_search_requests: webSearches, web_fetch_requests: 0 },
    },
  };
}

/** Splits a block into the empty block that opens it in a stream, and the delta that fills it. */
function streamed(block: Block): [start: object, delta: object] {
  if (block.type === 'text')
    return [
      { ...block, text: '' },
      { type: 'text_delta', text: block.text },
    ];
  if (block.type === 'thinking')
    return [
      { ...block, thinking: '' },
      { type: 'thinking_delta', thinking: block.thinking },
    ];
  return [
    { ...block, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
  ];
}

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export const ANTHROPIC: Required<Format> = {
  path: /\/messages$/,
  read(json): ModelRequest {
    const { model, stream, system, tools, messages } = messagesRequestSchema.parse(json);
    return {
      model,
      system: system.join('\n'),
      steps: messages.flatMap(({ role, content }) => content.flatMap((block) => stepsOfBlock(role, block))),
      offeredTools: tools.map(({ name }) => name),
      isStreamed: stream,
    };
  },
  whole: anthropicMessage,
  events(output): object[] {
    const { content, stop_reason, usage, ...message } = anthropicMessage(output);
    const { output_tokens, server_tool_use, ...inputUsage } = usage;
    const opening = { ...message, content: [], usage: { ...inputUsage, output_tokens: 0 } };
    const blocks = content.flatMap((block, index) => {
      const [content_block, delta] = streamed(block);
      return [
        { type: 'content_block_start', index, content_block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ];
    });
    const start = { type: 'message_start', message: opening };
    const end = { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens, server_tool_use } };
    return [start, ...blocks, end, { type: 'message_stop' }];
  },
  error: (status, message, code) => ({
    type: 'error',
    error: { type: code ?? ERROR_TYPES[status] ?? 'api_error', message },
  }),
};

const chatMessageSchema = z.object({
  role: z.string(),
  content: textsSchema.transform((texts) => texts.join('\n')),
  tool_call_id: z.string().default(''),
  tool_calls: z
    .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
    .nullish(),
});

const chatRequestSchema = z.object({
  model: z.string(),
  stream: z.boolean().default(false),
  tools: z.array(z.object({ function: z.object({ name: z.string() }) })).default([]),
  messages: z.array(chatMessageSchema),
});

function stepsOfChatMessage(message: z.infer<typeof chatMessageSchema>): Step[] {
  const { role, content: text } = message;
  if (role === 'user') return [{ kind: 'user', text }];
  if (role === 'tool') return [{ kind: 'result', id: message.tool_call_id, text, isError: false }];
  if (role !== 'assistant') return [];
  const calls = (message.tool_calls ?? []).map(
    ({ id, function: call }): Step => ({
      kind: 'call',
      id,
      name: call.name,
      input: parseJson(call.arguments),
    }),
  );
  return text ? [{ kind: 'assistant', text }, ...calls] : calls;
}

interface ChatCompletion extends Record<string, unknown> {
  choices: [
    { index: 0; message: Record<string, unknown> & { tool_calls?: object[] }; finish_reason: string },
  ];
}

export function chatCompletion({ model, text, reasoning, isCutOff, calls, usage }: Output): ChatCompletion {
  const tool_calls = calls.map((call) => ({
    id: call.id,
    type: 'function',
    function: { name: call.name, arguments: JSON.stringify(call.input) },
  }));
  const message = { role: 'assistant', content: text, reasoning_content: reasoning };
  const finish_reason = isCutOff ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop';
  const { input, output } = usage;
  return {
    id: `chatcmpl-${randomUUID()}`,
    object: 'chat.completion',
    model,
    choices: [{ index: 0, message: calls.length > 0 ? { ...message, tool_calls } : message, finish_reason }],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  };
}

export const OPENAI: Format = {
  path: /\/chat\/completions$/,
  read(json): ModelRequest {
    const { model, stream, tools, messages } = chatRequestSchema.parse(json);
    const prompts = messages.filter(({ role }) => role === 'system' || role === 'developer');
    return {
      model,
      system: prompts.map(({ content }) => content).join('\n'),
      steps: messages.flatMap(stepsOfChatMessage),
      offeredTools: tools.map((tool) => tool.function.name),
      isStreamed: stream,
    };
  },
  whole: chatCompletion,
  error: (status, message, code) => ({
    error: { message, type: code ?? ERROR_TYPES[status] ?? 'server_error', code },
  }),
};
