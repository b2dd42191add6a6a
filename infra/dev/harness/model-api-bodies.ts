/** How each vendor's API gives an answer in one piece. */
import { MOCK_TOKENS } from './model-api-formats.ts';

export interface Completion {
  text: string;
  reasoning?: string;
  /** It stopped at the token limit. */
  isCutOff?: boolean;
  /** The model that answers, if not the one that was asked for. */
  model?: string;
}

interface WholeFormat {
  path: RegExp;
  body(completion: Completion, askedModel: string): object;
}

const { input, output } = MOCK_TOKENS;

export const WHOLE_FORMATS: WholeFormat[] = [
  {
    path: /\/v1\/messages$/,
    body: ({ text, reasoning, isCutOff, model }, asked) => ({
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model: model ?? asked,
      content: [
        ...(reasoning ? [{ type: 'thinking', thinking: reasoning, signature: 'signed' }] : []),
        { type: 'text', text },
      ],
      stop_reason: isCutOff ? 'max_tokens' : 'end_turn',
      usage: { input_tokens: input, output_tokens: output },
    }),
  },
  {
    path: /\/models\/.+:generateContent$/,
    body: ({ text, reasoning, isCutOff, model }, asked) => ({
      candidates: [
        {
          content: {
            role: 'model',
            parts: [...(reasoning ? [{ text: reasoning, thought: true }] : []), { text }],
          },
          finishReason: isCutOff ? 'MAX_TOKENS' : 'STOP',
        },
      ],
      usageMetadata: { promptTokenCount: input, candidatesTokenCount: 1, thoughtsTokenCount: output - 1 },
      modelVersion: model ?? asked,
    }),
  },
  {
    path: /\/chat\/completions$/,
    body: ({ text, reasoning, isCutOff, model }, asked) => ({
      id: 'chatcmpl-1',
      object: 'chat.completion',
      model: model ?? asked,
      choices: [
        {
          index: 0,
          message: { role: 'assistant', content: text, reasoning_content: reasoning },
          finish_reason: isCutOff ? 'length' : 'stop',
        },
      ],
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    }),
  },
  {
    path: /\/responses$/,
    body: ({ text, reasoning, isCutOff, model }, asked) => ({
      id: 'resp_1',
      created_at: 1,
      model: model ?? asked,
      output: [
        ...(reasoning
          ? [{ type: 'reasoning', id: 'rs_1', summary: [{ type: 'summary_text', text: reasoning }] }]
          : []),
        {
          type: 'message',
          id: 'msg_1',
          role: 'assistant',
          content: [{ type: 'output_text', text, annotations: [] }],
        },
      ],
      incomplete_details: isCutOff ? { reason: 'max_output_tokens' } : null,
      usage: { input_tokens: input, output_tokens: output },
    }),
  },
];
