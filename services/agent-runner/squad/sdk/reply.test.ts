import { expect, test } from 'vitest';
import { chargeableUsage, readReply } from './reply.ts';

const REQUEST = 'x'.repeat(400);
const WRITING = { type: 'content_block_delta', delta: { partial_json: 'y'.repeat(80) } };
const STOP = { type: 'message_stop' };

function start(usage?: object) {
  return { type: 'message_start', message: { usage } };
}

test.each([
  [
    'a whole reply costs what it reports',
    [start({ input_tokens: 7 }), WRITING, { type: 'message_delta', usage: { output_tokens: 3 } }, STOP],
    { input: 7, output: 3 },
  ],
  ['one that reports nothing is estimated', [start(), WRITING, STOP], { input: 100, output: 20 }],
  [
    'one that broke off costs what it had written',
    [start({ input_tokens: 7, output_tokens: 1 }), WRITING],
    { input: 7, output: 20 },
  ],
])('%s', (_, events, expected) => {
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
  expect(chargeableUsage(readReply(body), REQUEST)?.tokens).toMatchObject(expected);
});

test('a reply that never began has no known cost', () => {
  expect(chargeableUsage(readReply(''), REQUEST)).toBeNull();
});
