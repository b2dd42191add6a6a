import { expect, test } from 'vitest';
import { agentOf, ask, mockApi } from '../testing/agents.ts';
import { promptFor } from './prompt.ts';

const FULL = { kind: 'column_full', message: 'Column 3 is full.' } as const;

test('placeholders are filled, and other braces left alone', () => {
  const template =
    '{player} v {opponent} after {moves}; {open_columns}. {"move": {"column": 3}} \\boxed{{N}}';
  expect(promptFor(template, [3, 2, 3], [])).toBe(
    'O v X after 3, 2, 3; 0, 1, 2, 3, 4, 5, 6. {"move": {"column": 3}} \\boxed{N}',
  );
});

test.each(['Move.', '{feedback}Move.'])('a retry of %j says once what was wrong', (template) => {
  expect(promptFor(template, [], [])).toBe('Move.');
  expect(promptFor(template, [], [FULL]).match(/Column 3 is full/g)).toHaveLength(1);
});

const INSTRUCTION = 'Answer in this form, and say nothing else:\n{"column": 3}';

test.each<[string, (prompt: string) => string, number | null]>([
  ['the prompt', (prompt) => prompt, null],
  ['a part of the prompt', () => INSTRUCTION, null],
  ['the prompt as a quotation', (prompt) => prompt.replace(/^/gm, '> '), null],
  ['the prompt and an answer', (prompt) => `${prompt}\n5`, 5],
  ["the prompt and the example's answer", (prompt) => `${prompt}\n{"column": 3}`, 3],
  ["the example's answer", () => '{"column": 3}', 3],
])('a reply of %s', async (_name, reply, column) => {
  const api = await mockApi(({ body }) => ({ text: reply(JSON.parse(body).messages[0].content) }));
  const prompt = `You are {player}.\n{board}\n${INSTRUCTION}`;
  const { reading } = await ask(
    agentOf({ kind: 'api', provider: 'openai-compatible', model: 'm', base_url: api.url, prompt }),
  );
  expect(reading).toMatchObject(column === null ? { fault: { kind: 'invalid_reply' } } : { column });
});
