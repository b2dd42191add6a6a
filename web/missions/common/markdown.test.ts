import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Markdown } from './markdown.tsx';

const render = (text: string) => renderToStaticMarkup(createElement(Markdown, { text }));

test.each([
  '<script>alert(1)</script>',
  '<img src=x onerror=alert(1)>',
  '![chart](https://example.com/pixel.png)',
  '![chart][ref]\n\n[ref]: /api/session',
  '[go](javascript:alert(1))',
  '[go](JaVa&#83;cript:alert(1))',
  '<javascript:alert(1)>',
  '[go](data:text/html,x)',
  '[go](//example.com)',
  '[go](/api/export)',
  'See notes.md',
])('%j neither links nor loads', (text) => {
  expect(render(text)).not.toMatch(/<(a|img|script|link)\b/);
});

test('tables and links to the web are rendered', () => {
  const html = render('# Title\n\n| a |\n|--:|\n| [b](https://example.com/b) |');
  expect(html).toContain('<h3>Title</h3>');
  expect(html).toMatch(/<td[^>]*><a href="https:\/\/example.com\/b"[^>]* rel="noopener noreferrer/);
});

test('endless nesting is cut off, and its text kept', () => {
  const html = render(`${'*'.repeat(2000)}deep${'*'.repeat(2000)} after`);
  expect(html.match(/<strong>/g)).toHaveLength(40);
  expect(html).toMatch(/deep(<\/strong>){40} after/);
});
