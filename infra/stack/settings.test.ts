import { expect, test } from 'vitest';
import { readSettings } from './settings.ts';

test.each([
  [{}, 'http://127.0.0.1:8080'],
  [{ AGORA_PORT: '', AGORA_HOST: '' }, 'http://127.0.0.1:8080'],
  [{ AGORA_PORT: '9000', AGORA_HOST: '0.0.0.0' }, 'http://127.0.0.1:9000'],
  [{ AGORA_HOST: '::1' }, 'http://[::1]:8080'],
])('%j is reached at %s', (env, url) => {
  expect(readSettings(env).url).toBe(url);
});

test.each(['0', '65536', '80.5', 'http'])('the port %s is refused', (port) => {
  expect(() => readSettings({ AGORA_PORT: port })).toThrow('AGORA_PORT must be a port number');
});

test('under npm, relative folders start where the command was typed', () => {
  const settings = readSettings({ INIT_CWD: '/somewhere', AGORA_HOME: 'data', AGORA_TOOLS: '../tools' });
  expect(settings).toMatchObject({ workDir: '/somewhere', home: '/somewhere/data', tools: '/tools' });
});
