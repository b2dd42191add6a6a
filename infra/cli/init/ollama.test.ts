import { expect, test } from 'vitest';
import { ollamaUrl } from './ollama.ts';

// Only parsed here: nothing is dialled.
test.each([
  [undefined, 'http://127.0.0.1:11434'],
  ['', 'http://127.0.0.1:11434'],
  ['10.0.0.7', 'http://10.0.0.7:11434'],
  ['gpu-box:8000', 'http://gpu-box:8000'],
  [':8000', 'http://127.0.0.1:8000'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  ['http://0.0.0.0:8000/', 'http://127.0.0.1:8000'],
  ['::', 'http://[::1]:11434'],
  ['[0:0::0]:8000', 'http://[::1]:8000'],
  ['::1', 'http://[::1]:11434'],
  ['[fd00::7]', 'http://[fd00::7]:11434'],
  [' " gpu-box:8000 " ', 'http://gpu-box:8000'],
  ["'gpu-box'", 'http://gpu-box:11434'],
  ['http://gpu-box', 'http://gpu-box'],
  ['https://example.com/ollama/', 'https://example.com/ollama'],
  ['gpu-box/ollama', 'http://gpu-box:11434/ollama'],
  ['ollama.com', 'https://ollama.com'],
  [':66000', 'http://127.0.0.1:11434'],
  [':-1', 'http://127.0.0.1:11434'],
  ['unix:///run/ollama.sock', null],
  ['two words', null],
  ['http://me:secret@gpu-box:8000', null],
])('OLLAMA_HOST=%j is %s', (OLLAMA_HOST, url) => {
  expect(ollamaUrl({ OLLAMA_HOST })).toBe(url);
});
