import { connect, type NatsConnection } from 'nats';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase, startNats } from './servers.ts';

function dial(url: string): Promise<NatsConnection> {
  const { host, username, password } = new URL(url);
  return connect({ servers: host, user: username, pass: password, reconnect: false });
}

test('NATS comes back from a kill with its address and its data', async () => {
  const nats = await startNats();
  onTestFinished(nats.stop);
  const before = await dial(nats.serviceUrl);
  await (await before.jetstream().views.kv('kept')).put('key', 'value');

  await nats.kill();
  await expect(dial(nats.serviceUrl)).rejects.toThrow();
  await nats.restart();

  const after = await dial(nats.serviceUrl);
  onTestFinished(() => after.close());
  expect((await (await after.jetstream().views.kv('kept')).get('key'))?.string()).toBe('value');
  await (await dial(nats.outsideUrl)).close();
});

test('each database is new, and gone once dropped', async () => {
  const [first, second] = await Promise.all([createDatabase(), createDatabase()]);
  onTestFinished(second.drop);
  for (const { url } of [first, second]) {
    const client = new pg.Client(url);
    await client.connect();
    await client.query('CREATE TABLE once_only ()');
    await client.end();
  }

  await first.drop();
  await expect(new pg.Client(first.url).connect()).rejects.toThrow('does not exist');
});
