import { expect, test } from 'vitest';
import { SERVICE_NAMES } from '#contracts';
import { installerEnv, serverEnv } from './environment.ts';
import { SERVICES } from './services.ts';

const env = {
  PATH: '/bin',
  AGORA_LOG_LEVEL: 'debug',
  AGORA_TOKEN: 'secret',
  AGORA_PLAYGROUND_TOKEN: 'secret',
  AGORA_RIVAL_KEY: 'secret',
  ANTHROPIC_API_KEY: 'secret',
  DATABASE_URL: 'secret',
  https_proxy: 'proxy',
};

const servicesGiven = (variable: string) =>
  SERVICE_NAMES.filter((name) => variable in SERVICES[name].inherit(env));

test.each([
  ['ANTHROPIC_API_KEY', ['agent-runner']],
  ['AGORA_RIVAL_KEY', ['agent-runner']],
  ['AGORA_TOKEN', ['gateway']],
  ['AGORA_PLAYGROUND_TOKEN', ['a2a-gateway']],
  ['DATABASE_URL', []],
  ['AGORA_LOG_LEVEL', SERVICE_NAMES],
])('%s is inherited by %j', (variable, services) => {
  expect(servicesGiven(variable)).toEqual(services);
});

test('servers and installers get no secret', () => {
  expect(serverEnv(env)).toEqual({ PATH: '/bin' });
  expect(installerEnv(env)).toEqual({ PATH: '/bin', https_proxy: 'proxy' });
});
