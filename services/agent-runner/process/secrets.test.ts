import { expect, test } from 'vitest';
import { redactor } from './secrets.ts';

test.each([
  ['hunter2', 'I log in with hunter2.', 'I log in with [secret].'],
  ['p$(s', 'p$(s', '[secret]'],
  ['tiger', 'DB_PASSWORD=tiger\n{"apiKey": "tiger"}', 'DB_PASSWORD=[secret]\n{"apiKey": "[secret]"}'],
  ['4711', 'Bearer 4711, postgres://ada:4711@db', 'Bearer [secret], postgres://ada:[secret]@db'],
  ['a-long-secret', 'xa-long-secretx', 'x[secret]x'],
])('the secret %s is redacted', (secret, text, redacted) => {
  expect(redactor([secret])(text)).toBe(redacted);
});

test.each([
  ['', 'key: 3'],
  ['3', 'key: 3'],
  ['true', 'use_key: true'],
  ['ollama', 'Start ollama first.'],
  ['ab12', 'commit 9ab12f'],
])('ordinary text is kept although a secret is %j', (secret, text) => {
  expect(redactor([secret])(text)).toBe(text);
});
