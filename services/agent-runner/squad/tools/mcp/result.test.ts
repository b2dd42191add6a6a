import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { resultText } from './result.ts';

const structuredContent = { rows: ['apples', 'pears'] };

test.each<[CallToolResult, string]>([
  [
    { content: [{ type: 'text', text: 'Two rows.' }], structuredContent },
    'Two rows.\n{"rows":["apples","pears"]}',
  ],
  [{ content: [], structuredContent }, '{"rows":["apples","pears"]}'],
  [
    { content: [{ type: 'text', text: '{ "rows": ["apples", "pears"] }' }], structuredContent },
    '{ "rows": ["apples", "pears"] }',
  ],
  [
    { content: [{ type: 'image', mimeType: 'image/png', data: 'AAAA' }] },
    '[Left out, since it is not text: image, image/png, 3 bytes]',
  ],
  [
    { content: [{ type: 'resource', resource: { uri: 'db://a', blob: 'AA==' } }] },
    '[Left out, since it is not text: db://a, 1 bytes]',
  ],
  [
    { content: [{ type: 'resource', resource: { uri: 'db://a', text: 'Rows' } }] },
    '[Resource: db://a]\nRows',
  ],
  [
    { content: [{ type: 'resource_link', name: 'a', uri: 'db://a', description: 'Stock' }] },
    '[Link: a, db://a, Stock]',
  ],
])('nothing of %j is dropped silently', (result, text) => {
  expect(resultText(result)).toBe(text);
});
