import { Server } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ConfigError, startService } from '#kit';
import { pickPort } from '../../infra/stack/ports.ts';
import { playground } from '../playground/app.ts';
import { a2aGateway } from './app.ts';

test.each([a2aGateway, playground])('$name names the setting when it cannot listen', async (service) => {
  const env = {
    AGORA_LOG_LEVEL: 'silent',
    NATS_URL: `nats://127.0.0.1:${await pickPort()}`,
    DATABASE_URL: `postgres://127.0.0.1:${await pickPort()}/absent`,
  };
  const listen = vi.spyOn(Server.prototype, 'listen').mockImplementation(() => {
    throw new Error('EADDRNOTAVAIL');
  });
  onTestFinished(() => listen.mockRestore());

  await expect(startService(service, env)).rejects.toEqual(
    new ConfigError('Cannot listen on 127.0.0.1 (EADDRNOTAVAIL). Change AGORA_BACKEND_HOST.'),
  );
});
