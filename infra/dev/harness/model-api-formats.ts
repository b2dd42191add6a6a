/** How each vendor's API streams an answer and words an error. */

export const MOCK_TOKENS = { input: 120, output: 7 };

/** What the model does: it says something, or it calls the shell tool that this API's own CLI would offer. */
export type Output = { text: string } | { shell: string };

export interface Format {
  /** Matches the path of a model call. */
  path: RegExp;
  /** The server-sent events of one answer. */
  events(output: Output, model: string): object[];
  error(status: number, message: string, code: string | undefined): object;
}

const { input, output: outputTokens } = MOCK_TOKENS;

const anthropic: Format = {
  path: /\/v1\/messages$/,
  events: (output, model) => {
    const message = { id: 'msg_1', type: 'message', role: 'assistant', model, content: [] };
    const [block, delta, stop_reason] =
      'text' in output
        ? [{ type: 'text', text: '' }, { type: 'text_delta', text: output.text }, 'end_turn']
        : [
            { type: 'tool_use', id: 'toolu_1', name: 'Bash', input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify({ command: output.shell }) },
            'tool_use',
          ];
    return [
      { type: 'message_start', message: { ...message, usage: { input_tokens: input, output_tokens: 0 } } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: outputTokens } },
      { type: 'message_stop' },
    ];
  },
  error: (_, message, code) => ({ type: 'error', error: { type: code ?? 'api_error', message } }),
};

const gemini: Format = {
  path: /\/models\/.+:streamGenerateContent$/,
  events: (output, model) => {
    const part =
      'text' in output
        ? output
        : { functionCall: { name: 'run_shell_command', args: { command: output.shell } } };
    return [
      {
        candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
        usageMetadata: {
          promptTokenCount: input,
          candidatesTokenCount: outputTokens,
          totalTokenCount: input + outputTokens,
        },
        modelVersion: model,
      },
    ];
  },
  error: (status, message, code) => ({ error: { code: status, message, status: code } }),
};

/** What gemini talks to under a Google login. */
const codeAssist: Format = {
  path: /\/v1internal:streamGenerateContent$/,
  events: (output, model) => gemini.events(output, model).map((response) => ({ response })),
  error: gemini.error,
};

const chatCompletions: Format = {
  path: /\/chat\/completions$/,
  events: (output, model) => {
    const chunk = { id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model };
    const call = (command: string): object => ({
      index: 0,
      id: 'call_1',
      type: 'function',
      function: { name: 'bash', arguments: JSON.stringify({ command, description: 'Run it' }) },
    });
    const [delta, finish_reason] =
      'text' in output
        ? [{ content: output.text }, 'stop']
        : [{ tool_calls: [call(output.shell)] }, 'tool_calls'];
    const usage = {
      prompt_tokens: input,
      completion_tokens: outputTokens,
      total_tokens: input + outputTokens,
    };
    return [
      { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ];
  },
  error: (_, message, code) => ({ error: { message, type: code, code } }),
};

const responses: Format = {
  path: /\/responses$/,
  events: (output, model) => {
    const item =
      'text' in output
        ? { type: 'message', id: 'msg_1', role: 'assistant', content: [{ type: 'output_text', ...output }] }
        : {
            type: 'function_call',
            call_id: 'call_1',
            name: 'exec_command',
            arguments: JSON.stringify({ cmd: output.shell }),
          };
    const usage = { input_tokens: input, output_tokens: outputTokens, total_tokens: input + outputTokens };
    return [
      { type: 'response.created', response: { id: 'resp_1', model } },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: { id: 'resp_1', model, usage } },
    ];
  },
  error: chatCompletions.error,
};

export const FORMATS = [anthropic, gemini, codeAssist, chatCompletions, responses];
