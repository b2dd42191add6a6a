// Prints each event of each match, in order, and after a restart goes on where it stopped.
// NATS_URL=nats://outside:…@127.0.0.1:4222 node event-consumer.mjs
import { AckPolicy, connect, nanos } from 'nats';

const url = URL.parse(process.env.NATS_URL ?? '');
if (!url) {
  console.error('Set NATS_URL to the NATS address that `agora status` prints.');
  process.exit(2);
}
const nats = await connect({
  servers: url.host,
  user: url.username,
  pass: url.password,
  maxReconnectAttempts: -1,
});

const manager = await nats.jetstreamManager();
await manager.consumers.add('MATCHES', {
  durable_name: 'my-consumer',
  ack_policy: AckPolicy.Explicit,
  ack_wait: nanos(2000),
  max_ack_pending: 1, // One at a time keeps the order across a crash.
});

const consumer = await nats.jetstream().consumers.get('MATCHES', 'my-consumer');
for await (const message of await consumer.consume()) {
  const event = message.json();
  console.log(event.id, event.type, event.data.moves.join(''));
  message.ack();
}
