import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { LOOPBACK, pickPort } from './ports.ts';

test('a picked port is claimed against other pickers, and is still free to listen on', async () => {
  const port = await pickPort();
  const [rival, server] = [createSocket('udp4'), createServer()];
  onTestFinished(() => {
    rival.close();
    server.close();
  });
  await expect(once(rival.bind(port, LOOPBACK), 'listening')).rejects.toMatchObject({ code: 'EADDRINUSE' });
  await once(server.listen(port, LOOPBACK), 'listening');
});
