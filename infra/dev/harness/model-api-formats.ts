/** The wire formats of the mock model server: the two that ship with the demo, and those that only tests need. */

import type { ScriptedCall } from '../../cli/demo/scripted-model.ts';
import {
  ANTHROPIC,
  chatCompletion,
  OPENAI,
  type Output,
  type ReplyFormat,
} from '../../cli/demo/scripted-model-formats.ts';

export interface TestFormat extends Required<ReplyFormat> {
  /** A call of the shell tool that this API's own CLI offers. */
  shellCall(command: string): Required<ScriptedCall>;
}

const anthropic: TestFormat = {
  ...ANTHROPIC,
  shellCall: (command) => ({ name: 'Bash', input: { command } }),
};

const chatCompletions: TestFormat = {
  ...OPENAI,
  events(output): object[] {
    const { choices, usage, ...completion } = chatCompletion(output);
    const [{ message, finish_reason }] = choices;
    const chunk = { ...completion, object: 'chat.completion.chunk', created: 1 };
    const delta = { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ index, ...call })) };
    return [
      { ...chunk, choices: [{ index: 0, delta }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ];
  },
  shellCall: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
};

/** A reply in Gemini's format. `thoughtTokens` is how many of the output tokens are reported as thinking. */
function geminiResponse(
  { model, text, reasoning, calls, usage, isCutOff }: Output,
  thoughtTokens = 0,
): object {
  const parts = [
    ...(reasoning ? [{ text: reasoning, thought: true }] : []),
    ...(calls.length > 0
      ? calls.map(({ name, input }) => ({ functionCall: { name, args: input } }))
      : [{ text }]),
  ];
  return {
    candidates: [{ content: { role: 'model', parts }, finishReason: isCutOff ? 'MAX_TOKENS' : 'STOP' }],
    usageMetadata: {
      promptTokenCount: usage.input,
      candidatesTokenCount: usage.output - thoughtTokens,
      thoughtsTokenCount: thoughtTokens || undefined,
      totalTokenCount: usage.input + usage.output,
    },
    modelVersion: model,
  };
}

const gemini: TestFormat = {
  path: /\/models\/.+:(streamG|g)enerateContent$/,
  whole: (output) => geminiResponse(output, output.usage.output - 1),
  events: (output) => [geminiResponse(output)],
  error: (status, message, code) => ({ error: { code: status, message, status: code } }),
  shellCall: (command) => ({ name: 'run_shell_command', input: { command } }),
};

/** The API that the gemini CLI calls under a Google login. */
const codeAssist: TestFormat = {
  ...gemini,
  path: /\/v1internal:(streamG|g)enerateContent$/,
  whole: (output) => ({ response: gemini.whole(output) }),
  events: (output) => gemini.events(output).map((response) => ({ response })),
};

function openaiResponse({
  model,
  text,
  reasoning,
  calls,
  usage,
  isCutOff,
}: Output): Record<string, unknown> & { output: object[] } {
  const thinking = { type: 'reasoning', id: 'rs_1', summary: [{ type: 'summary_text', text: reasoning }] };
  const content = [{ type: 'output_text', text, annotations: [] }];
  const functionCalls = calls.map(({ id, name, input }) => ({
    type: 'function_call',
    call_id: id,
    name,
    arguments: JSON.stringify(input),
  }));
  return {
    id: 'resp_1',
    created_at: 1,
    model,
    output: [
      ...(reasoning ? [thinking] : []),
      ...(calls.length > 0 ? functionCalls : [{ type: 'message', id: 'msg_1', role: 'assistant', content }]),
    ],
    incomplete_details: isCutOff ? { reason: 'max_output_tokens' } : null,
    usage: {
      input_tokens: usage.input,
      output_tokens: usage.output,
      total_tokens: usage.input + usage.output,
    },
  };
}

const responses: TestFormat = {
  path: /\/responses$/,
  whole: openaiResponse,
  events(answer): object[] {
    const { id, model, output, usage } = openaiResponse(answer);
    return [
      { type: 'response.created', response: { id, model } },
      ...output.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item })),
      { type: 'response.completed', response: { id, model, usage } },
    ];
  },
  error: OPENAI.error,
  shellCall: (cmd) => ({ name: 'exec_command', input: { cmd } }),
};

export const FORMATS = [anthropic, gemini, codeAssist, chatCompletions, responses];
