import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_REPLY_BYTES } from '#contracts';
import { readReply } from './read-reply.ts';
import { splitReasoning } from './split-reasoning.ts';
import { DIALECTS } from './testing/dialects.ts';

const THOUGHT = "We need a digit. I'll play column 2. Final answer: 2.";

describe.each(DIALECTS)('%s', (_, start, end, trailer = '') => {
  it('has its reasoning split off, and its answer read', () => {
    const text = `${start}${THOUGHT}${end}3${trailer}`;
    expect(splitReasoning(text)).toMatchObject({ reasoning: THOUGHT, ending: 'complete' });
    expect(readReply(text)).toEqual({ column: 3 });
  });

  it('is read when its start was in the prompt', () => {
    const text = `${THOUGHT}${end}3${trailer}`;
    expect([splitReasoning(text).reasoning, readReply(text)]).toEqual([THOUGHT, { column: 3 }]);
  });

  it('gives no move when it only thinks', () => {
    expect(readReply(`${start}${THOUGHT}${end}${trailer}`)).toHaveProperty('fault');
    expect(readReply(`${THOUGHT}${end}${trailer}`)).toHaveProperty('fault');
  });
});

it.each(DIALECTS.filter(([, start]) => !/^(?:Here|Thinking)/.test(start)))(
  '%s gives no move when it stops inside its reasoning',
  (_, start) => {
    const text = `${start}${THOUGHT}`;
    expect(splitReasoning(text)).toEqual({ answer: '', reasoning: THOUGHT, ending: 'cut_off' });
    expect(readReply(text)).toHaveProperty('fault');
  },
);

it.each([
  ['<|channel|>final<|message|>3<|return|>'],
  ['<|channel|>commentary<|message|>3'],
  ['<|channel|>analysis<|message|>I play 2<|end|><|start|>assistant<|channel|>commentary<|message|>3'],
  ['<|channel|>final <|constrain|>json<|message|>{"column":3}'],
  ['final3'],
  [' to=user<|message|>3<|eot|>'],
  ['thought\n3'],
  ['/think\nI play 2.\nassistant\n3'],
  ['<|content_text|>3<|end_message|>'],
  ['<think>\n\n</think>\n\n3'],
  ['<think>I play 2</think>3<think>Or I play 4</think>'],
  ['<think>I play 2</think>3</think>'],
  ['I play 2.\n</think>\n\nFinal answer: 3\n</think>\n</think><|im_end|>'],
  ['[THINK]I play 2[/THINK]3[/THINK]'],
  ['<think>Hm.</think>Final answer: 2</think>3</think>'],
  ['<|channel|>analysis<|message|>I play 2<|start|>assistant\n3'],
  ['analysisI play 2.assistantcommentary3'],
  [' analysis Final answer: 2 assistant final 3'],
  ['Final answer: 2assistant3'],
  [' to=self<|message|>I play 2<|eom|><|start|>assistant to=commentary<|message|>3<|eom|>'],
  ['<think>I should end with </think>, and I play 2</think>3'],
  ["<think>I play 2. Here's my response: 2</think>3"],
  ['Thinking...\n\u001b[90mI play 2.\n\u001b[0m...done thinking.\n\n3'],
])('%j is column 3', (text) => {
  expect(readReply(text)).toEqual({ column: 3 });
});

it.each([
  'Final answer: 2</think>',
  '<think>I should end with </think>, and I play 2</think>',
  '<think>I should end with `</think>`. I play 2.</think>',
  '<|channel|>analysis <|constrain|>xml<|message|>I play 2<|call|>',
  '<|start|>assistant to=self<|message|>Hm.<|eom|>to=self<|message|>I play 2<|eom|>',
])('finds no answer in %j', (text) => {
  expect(splitReasoning(text).answer).toBe('');
});

it("takes another family's end, inside reasoning, for a thought", () => {
  expect(splitReasoning('<think><analysis>Hm.</analysis> Here is my response: 2').answer).toBe('');
});

it("finds no answer where the server dropped the end of Gemma's reasoning", () => {
  expect(splitReasoning(`thought\n${THOUGHT}3`)).toEqual({
    answer: '',
    reasoning: `${THOUGHT}3`,
    ending: 'merged',
  });
});

it.each([
  ' 3\n',
  'Analysis: the centre is best. I play 3.',
  'analysis shows that 3 is best',
  'final answer: 3',
  'I think 3 is best.\nthinking done',
  "Here's my thought process: the centre is best. Final answer: 3",
  'Thinking...\n3',
  '\u001b[1m3\u001b[0m<|end|>',
])('leaves %j as it is', (text) => {
  expect(splitReasoning(text)).toEqual({ answer: text, reasoning: '', ending: 'complete' });
});

it('keeps any reasoning whole, and never reads it', () => {
  const sentence = fc.constantFrom(
    THOUGHT,
    'Hm, 1 < 2.',
    '{"column": 5}.',
    '\\boxed{4}.',
    '第4列!',
    '\n\n6.',
  );
  const thought = fc.array(sentence).map((sentences) => ['So.', ...sentences].join(' '));
  fc.assert(
    fc.property(fc.constantFrom(...DIALECTS), thought, fc.nat(6), ([, start, end], reasoning, column) => {
      const text = `${start}${reasoning}${end}${column}`;
      expect([splitReasoning(text).reasoning, readReply(text)]).toEqual([reasoning, { column }]);
    }),
    { seed: 20_270_102, numRuns: 500 },
  );
});

it.each(['<', '<think ', '<think></think>', '</think>', ' ', '<|channel|>analysis', '.think'])(
  'splits a reply of the largest size that is full of %j',
  (unit) => {
    expect(splitReasoning(`${unit.repeat(MAX_REPLY_BYTES / unit.length)}</think>4`).answer).toBe('4');
  },
);
