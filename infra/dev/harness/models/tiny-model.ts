/**
 * A model of about 100 KB that real servers load, so that tests need no download. It answers any prompt with a
 * random column. Each byte of a prompt is one token.
 *
 * It is a Markov chain in the shape of a Llama. Its one layer is all zeros, so the next token depends on the last
 * alone: the embedding says which state that token is, and the output matrix holds each state's logits.
 */
import { GGUFValueType } from '@huggingface/gguf';
import { CUES, END_OF_MESSAGE, goTemplate, jinjaTemplate, START_OF_MESSAGE } from './chat-templates.ts';
import { encodeGguf, type Metadata, type Tensor } from './gguf.ts';

/** The length of an embedding, which is also the most states that the chain can have. */
const WIDTH = 32;
/** The difference in logits between ranks of tokens, so wide that no temperature or penalty reorders them. */
const LOGIT_GAP = 100;
const COLUMNS = [...'0123456'];
const TOKEN_TYPES = { normal: 1, unknown: 2, control: 3, userDefined: 4, byte: 6 };

/**
 * When llama.cpp's grammar forbids the call that the model wants, these make it write a short call to a tool that
 * is offered: every string is "ok", and whatever is open is closed as soon as it may be.
 */
const FALLBACKS = [END_OF_MESSAGE, '"ok"', '"', '}', ']', '</tool_call>'];

interface ToolCall {
  name: string;
  arguments: Record<string, unknown>;
}

export interface TinyModelOptions {
  /** The context length that the file declares. 32,768 by default. */
  trainedContextTokens?: number;
  /** Declares a pooling type, by which servers tell an embedding model. */
  isEmbedding?: boolean;
  /** The text that the model writes inside `<think>` before each column. */
  thought?: string;
  /**
   * When tools are offered, it makes the first call. Once a result has come back, it makes the last call if that
   * tool is offered, and otherwise answers with a column. Without this option, it does not support tools.
   */
  toolCalls?: { first: ToolCall; last: ToolCall };
}

/** Two tool calls with which a Director completes a mission: it writes a file, and then reports. */
export const MISSION_CALLS = {
  first: { name: 'Write', arguments: { file_path: 'notes.md', content: 'Open in the centre.' } },
  last: { name: 'completeMission', arguments: { result: 'The advice is in notes.md.' } },
};

/** For each token, those that may follow it, all equally likely. */
type Chain = Map<string, string[]>;
/** Each token with its type, in the order of their ids. */
type Vocabulary = Map<string, number>;

export function tinyModel(options: TinyModelOptions = {}): { gguf: Buffer; ollamaTemplate: string } {
  const { trainedContextTokens = 32_768, thought, toolCalls } = options;
  const features = { thinks: thought !== undefined, lastTool: toolCalls?.last.name ?? null };
  const chain = chainOf(options);
  const vocabulary = vocabularyOf(chain);
  const metadata = metadataOf(vocabulary, trainedContextTokens, jinjaTemplate(features));
  if (options.isEmbedding) metadata['llama.pooling_type'] = { type: GGUFValueType.UINT32, value: 1 };
  return {
    gguf: encodeGguf(metadata, tensorsOf(chain, [...vocabulary.keys()])),
    ollamaTemplate: goTemplate(features),
  };
}

function chainOf({ thought, toolCalls }: TinyModelOptions): Chain {
  const chain: Chain = new Map();
  function say(cue: string, phrases: string[], ending: string[]): void {
    let last = cue;
    for (const phrase of phrases) {
      chain.set(last, [phrase]);
      last = phrase;
    }
    chain.set(last, ending);
  }

  say(CUES.answer, thought === undefined ? [] : ['<think>', thought, '</think>'], COLUMNS);
  if (toolCalls) {
    const opening = '<tool_call>{"name": "';
    const rest = (call: ToolCall): string =>
      `${call.name}", "arguments": ${JSON.stringify(call.arguments)}}</tool_call>`;
    // In two tokens, so that the opening starts the grammar in time to forbid a tool that is not offered.
    say(CUES.firstCall, [opening, rest(toolCalls.first)], [END_OF_MESSAGE]);
    say(CUES.lastCall, [opening + rest(toolCalls.last)], [END_OF_MESSAGE]);
  }
  return chain;
}

/** The model's tokens, in SentencePiece's form, where ▁ stands for a space. */
function vocabularyOf(chain: Chain): Vocabulary {
  const vocabulary: Vocabulary = new Map();
  function add(type: number, tokens: string[]): void {
    for (const token of tokens) if (!vocabulary.has(token)) vocabulary.set(token, type);
  }

  const bytes = Array.from({ length: 256 }, (_, byte) => Buffer.of(byte));
  const byteTokens = bytes.map((byte) => `<0x${byte.toString('hex').toUpperCase()}>`);
  const printable = bytes.map((byte) => byte.toString()).filter((character) => /[!-~]/.test(character));
  add(TOKEN_TYPES.unknown, ['<unk>']);
  add(TOKEN_TYPES.control, ['<s>', START_OF_MESSAGE, END_OF_MESSAGE, ...Object.values(CUES)]);
  add(TOKEN_TYPES.byte, byteTokens);
  add(TOKEN_TYPES.normal, ['▁', ...printable]);
  add(TOKEN_TYPES.userDefined, [...chain.keys(), ...FALLBACKS]);
  return vocabulary;
}

function tensorsOf(chain: Chain, tokens: string[]): Tensor[] {
  // State 0 is that of every token outside the chain, such as a column. The best fallback then ends the reply.
  const states = [null, ...chain.keys()];
  const choices = [[], ...chain.values()];
  const stateOf = (token: string): number => Math.max(0, states.indexOf(token));
  const logitOf = (token: string, state: number): number =>
    LOGIT_GAP *
    (choices[state]?.includes(token) ? FALLBACKS.length + 1 : FALLBACKS.toReversed().indexOf(token) + 1);

  const rowPerToken = (name: string, cell: (token: string, state: number) => number): Tensor => ({
    name: `${name}.weight`,
    shape: [WIDTH, tokens.length],
    values: tokens.flatMap((token) => Array.from({ length: WIDTH }, (_, state) => cell(token, state))),
  });
  const filled = (name: string, shape: number[], value: number): Tensor => ({
    name: `${name}.weight`,
    shape,
    values: Array(WIDTH ** shape.length).fill(value),
  });
  const layer = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  return [
    rowPerToken('token_embd', (token, state) => Number(state === stateOf(token))),
    ...layer.map((name) => filled(`blk.0.${name}`, [WIDTH, WIDTH], 0)),
    ...['attn_norm', 'ffn_norm'].map((name) => filled(`blk.0.${name}`, [WIDTH], 0)),
    // The norm multiplies a one-hot vector by the root of its width, which this undoes.
    filled('output_norm', [WIDTH], 1 / Math.sqrt(WIDTH)),
    rowPerToken('output', logitOf),
  ];
}

function metadataOf(vocabulary: Vocabulary, contextTokens: number, template: string): Metadata {
  const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32 } = GGUFValueType;
  const tokens = [...vocabulary.keys()];
  return {
    'general.architecture': { type: STRING, value: 'llama' },
    'llama.context_length': { type: UINT32, value: contextTokens },
    'llama.block_count': { type: UINT32, value: 1 },
    'llama.embedding_length': { type: UINT32, value: WIDTH },
    'llama.feed_forward_length': { type: UINT32, value: WIDTH },
    'llama.attention.head_count': { type: UINT32, value: 1 },
    'llama.attention.layer_norm_rms_epsilon': { type: FLOAT32, value: 1e-6 },
    'tokenizer.chat_template': { type: STRING, value: template },
    'tokenizer.ggml.model': { type: STRING, value: 'llama' },
    'tokenizer.ggml.tokens': { type: ARRAY, subType: STRING, value: tokens },
    'tokenizer.ggml.token_type': { type: ARRAY, subType: INT32, value: [...vocabulary.values()] },
    'tokenizer.ggml.scores': { type: ARRAY, subType: FLOAT32, value: tokens.map(() => 0) },
    'tokenizer.ggml.eos_token_id': { type: UINT32, value: tokens.indexOf(END_OF_MESSAGE) },
    'tokenizer.ggml.add_bos_token': { type: BOOL, value: false },
    'tokenizer.ggml.add_space_prefix': { type: BOOL, value: false },
  };
}
