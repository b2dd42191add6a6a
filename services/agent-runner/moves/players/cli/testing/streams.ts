/** A streamed answer with reasoning and cached input, in the API that each CLI speaks, for each way that it can end. */
import type { CliName } from '../index.ts';

export interface Stream {
  text: string;
  /** `broken` stops before the last event, as when a server dies. */
  ending: 'done' | 'cut' | 'filtered' | 'broken';
}

export const THOUGHT = 'Column 5 looks tempting.';
export const USED = { input: 1000, cached_input: 600, cache_write: 300, output: 50, reasoning: 40 };

function anthropic({ text, ending }: Stream, model: string): object[] {
  const usage = {
    input_tokens: USED.input - USED.cached_input - USED.cache_write,
    cache_read_input_tokens: USED.cached_input,
    cache_creation_input_tokens: USED.cache_write,
    output_tokens: 1,
  };
  const block = (index: number, content_block: object, ...deltas: object[]) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
  const begun = [
    {
      type: 'message_start',
      message: { id: 'msg_1', type: 'message', role: 'assistant', model, content: [], usage },
    },
    ...block(
      0,
      { type: 'thinking', thinking: '' },
      { type: 'thinking_delta', thinking: THOUGHT },
      { type: 'signature_delta', signature: 'signed' },
    ),
    ...(text ? block(1, { type: 'text', text: '' }, { type: 'text_delta', text }) : []),
  ];
  if (ending === 'broken') return begun.slice(0, -1);
  const stop_reason = { done: 'end_turn', cut: 'max_tokens', filtered: 'refusal' }[ending];
  const output = { output_tokens: USED.output, output_tokens_details: { thinking_tokens: USED.reasoning } };
  return [
    ...begun,
    { type: 'message_delta', delta: { stop_reason }, usage: output },
    { type: 'message_stop' },
  ];
}

function google({ text, ending }: Stream, modelVersion: string): object[] {
  const chunk = (part: object, end = {}) => ({
    candidates: [{ content: { role: 'model', parts: [part] }, ...end }],
    modelVersion,
  });
  const begun = [chunk({ text: THOUGHT, thought: true }), chunk({ text })];
  if (ending === 'broken') return begun;
  const usageMetadata = {
    promptTokenCount: USED.input,
    cachedContentTokenCount: USED.cached_input,
    candidatesTokenCount: USED.output - USED.reasoning,
    thoughtsTokenCount: USED.reasoning,
    totalTokenCount: USED.input + USED.output,
  };
  const finishReason = { done: 'STOP', cut: 'MAX_TOKENS', filtered: 'SAFETY' }[ending];
  return [...begun, { ...chunk({ text: '' }, { finishReason }), usageMetadata }];
}

function chatCompletions({ text, ending }: Stream, model: string): object[] {
  const chunk = (delta: object, end = {}) => ({
    id: 'chatcmpl-1',
    object: 'chat.completion.chunk',
    created: 1,
    model,
    choices: [{ index: 0, delta, ...end }],
  });
  const begun = [chunk({ role: 'assistant', reasoning_text: THOUGHT }), chunk({ content: text })];
  if (ending === 'broken') return begun;
  const usage = {
    prompt_tokens: USED.input,
    prompt_tokens_details: { cached_tokens: USED.cached_input, cache_creation_tokens: USED.cache_write },
    completion_tokens: USED.output,
    completion_tokens_details: { reasoning_tokens: USED.reasoning },
    total_tokens: USED.input + USED.output,
  };
  const finish_reason = { done: 'stop', cut: 'length', filtered: 'content_filter' }[ending];
  return [...begun, { ...chunk({}, { finish_reason }), usage }];
}

function responses({ text, ending }: Stream, model: string): object[] {
  const items = [
    { type: 'reasoning', id: 'rs_1', summary: [{ type: 'summary_text', text: THOUGHT }] },
    ...(text
      ? [{ type: 'message', id: 'msg_1', role: 'assistant', content: [{ type: 'output_text', text }] }]
      : []),
  ];
  const begun = [
    { type: 'response.created', response: { id: 'resp_1', model } },
    ...items.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item })),
  ];
  if (ending === 'broken') return begun;
  const usage = {
    input_tokens: USED.input,
    input_tokens_details: { cached_tokens: USED.cached_input, cache_write_tokens: USED.cache_write },
    output_tokens: USED.output,
    output_tokens_details: { reasoning_tokens: USED.reasoning },
    total_tokens: USED.input + USED.output,
  };
  const response = { id: 'resp_1', model, usage };
  if (ending === 'done') return [...begun, { type: 'response.completed', response }];
  const incomplete_details = { reason: ending === 'cut' ? 'max_output_tokens' : 'content_filter' };
  return [...begun, { type: 'response.incomplete', response: { ...response, incomplete_details } }];
}

export const STREAMS: Record<CliName, (stream: Stream, model: string) => object[]> = {
  claude: anthropic,
  gemini: google,
  copilot: chatCompletions,
  codex: responses,
};
