import { expect, test } from 'vitest';
import { accessOf } from './access.ts';
import { sdkDriver } from './index.ts';

const SETTINGS = { model: 'sonnet', price: null, env: {}, webSearch: false, detectLogin: false };

test.each([
  ['ANTHROPIC_API_KEY', { 'x-api-key': 'dummy' }],
  ['ANTHROPIC_AUTH_TOKEN', { authorization: 'Bearer dummy' }],
  ['CLAUDE_CODE_OAUTH_TOKEN', { authorization: 'Bearer dummy' }],
])('%s goes to the vendor in its own header', (variable, headers) => {
  const endpoint = { url: 'https://api.anthropic.com/v1' };
  expect(accessOf(SETTINGS, { [variable]: 'dummy\n' })).toMatchObject({ variable, headers, endpoint });
});

test("a role's own key replaces every credential of the host's", () => {
  const env = { ANTHROPIC_API_KEY: 'own', ANTHROPIC_CUSTOM_HEADERS: 'X-Team: red\nX-Route: a:b' };
  expect(accessOf({ ...SETTINGS, env }, { ANTHROPIC_AUTH_TOKEN: 'host' })).toHaveProperty('headers', {
    'x-api-key': 'own',
    'x-team': 'red',
    'x-route': 'a:b',
  });
});

const KEY = { ANTHROPIC_API_KEY: 'dummy' };

test.each([
  [
    {},
    { ANTHROPIC_API_KEY: '' },
    /ANTHROPIC_API_KEY.*claude setup-token.*CLAUDE_CODE_OAUTH_TOKEN.*"api" agent/,
  ],
  [{}, { ANTHROPIC_API_KEY: 'two words' }, /ANTHROPIC_API_KEY holds no key/],
  [{ ANTHROPIC_BASE_URL: 'example.com' }, KEY, /must be an http or https address/],
  [{ ANTHROPIC_BASE_URL: 'https://gateway.example.com' }, KEY, /must set its key too/],
  [
    { CLAUDE_CODE_USE_BEDROCK: '1' },
    KEY,
    /cannot set CLAUDE_CODE_USE_BEDROCK. It takes: ANTHROPIC_AUTH_TOKEN/,
  ],
])('a role with %j on a host with %j is told what to do', async (env, hostEnv, problem) => {
  expect(await sdkDriver({ ...SETTINGS, env }, hostEnv).diagnose()).toMatch(problem);
});

test.each([
  [{}, { CLAUDE_CODE_OAUTH_TOKEN: 'dummy' }, true],
  [{}, { ANTHROPIC_AUTH_TOKEN: 'sk-ant-oat01-dummy' }, true],
  [{}, { ANTHROPIC_API_KEY: ' sk-ant-oat01-dummy\n' }, true],
  [{}, { ...KEY, ANTHROPIC_CUSTOM_HEADERS: 'Authorization: Bearer sk-ant-oat01-dummy' }, true],
  [{ ANTHROPIC_AUTH_TOKEN: 'copied' }, { CLAUDE_CODE_OAUTH_TOKEN: 'copied' }, true],
  [{ CLAUDE_CODE_OAUTH_TOKEN: 'own' }, KEY, true],
  [{}, { ...KEY, CLAUDE_CODE_OAUTH_TOKEN: 'sk-ant-oat01-unused' }, false],
  [{ ANTHROPIC_API_KEY: 'sk-ant-api03-dummy' }, { CLAUDE_CODE_OAUTH_TOKEN: 'sk-ant-oat01-unused' }, false],
  [{}, { ANTHROPIC_AUTH_TOKEN: 'a-gateways-token' }, false],
])('a role with %j on a host with %j uses a subscription: %s', (env, hostEnv, usesSubscription) => {
  expect(sdkDriver({ ...SETTINGS, env }, hostEnv).usesSubscription).toBe(usesSubscription);
});

test('with a key, the driver is ready', async () => {
  expect(await sdkDriver(SETTINGS, KEY).diagnose()).toBeNull();
});

test.each([
  ['sonnet[1m]', null, true],
  ['claude-haiku-4-5-20251001', null, true],
  ['claude-unheard-of', null, false],
  ['claude-unheard-of', { input: 1, output: 2, call: 0 }, true],
])('%s with the price %j has a price: %s', (model, price, hasPrice) => {
  expect(sdkDriver({ ...SETTINGS, model, price }, KEY).hasPrice).toBe(hasPrice);
});
