/** Reads and restores the positions of durable consumers in a stream. */
import { AckPolicy, type ConsumerConfig, DeliverPolicy, type JetStreamManager, ReplayPolicy } from 'nats';
import { z } from 'zod';
import { isOurConsumer } from '../streams.ts';

const SKIP_AT_ONCE = 5000;
const SKIP_WAIT_MS = 1000;

export const consumerPositionSchema = z.object({
  config: z.looseObject({ durable_name: z.string() }),
  /** Every message up to this sequence is acknowledged. Later ones are delivered again after a restore. */
  seq: z.int(),
});
export type ConsumerPosition = z.infer<typeof consumerPositionSchema>;

export async function readPositions(manager: JetStreamManager, stream: string): Promise<ConsumerPosition[]> {
  const positions: ConsumerPosition[] = [];
  for await (const { config, ack_floor, delivered, num_ack_pending } of manager.consumers.list(stream)) {
    const { durable_name, opt_start_seq = 1 } = config;
    // The ack floor of a consumer that started at the stream's end may stay 0 until its first acknowledgement.
    const floor = num_ack_pending === 0 ? delivered.stream_seq : ack_floor.stream_seq;
    if (durable_name)
      positions.push({ config: { ...config, durable_name }, seq: Math.max(floor, opt_start_seq - 1) });
  }
  return positions;
}

/**
 * Recreates a consumer at its position. Setting a start sequence changes the consumer's configuration, and NATS then
 * refuses a program that declares the old one. `LogConsumer` handles that, but outside programs do not. So, where
 * possible, their consumers keep their configuration and acknowledge messages up to the position.
 */
export async function restorePosition(
  manager: JetStreamManager,
  stream: string,
  position: ConsumerPosition,
): Promise<void> {
  const config: Partial<ConsumerConfig> = { ...position.config, num_replicas: 0 };
  if (isOurConsumer(position.config.durable_name) || !canFastForward(config)) {
    const start = { deliver_policy: DeliverPolicy.StartSequence, opt_start_seq: position.seq + 1 };
    await manager.consumers.add(stream, { ...config, ...start, opt_start_time: undefined });
    return;
  }
  const unhindered = { max_ack_pending: -1, max_batch: 0, max_expires: 0, max_bytes: 0, headers_only: true };
  const { name } = await manager.consumers.add(stream, { ...config, ...unhindered });
  await fastForward(manager, stream, name, position.seq);
  const { max_ack_pending, max_batch = 0, max_expires = 0, max_bytes = 0, headers_only = false } = config;
  await manager.consumers.update(stream, name, {
    max_ack_pending,
    max_batch,
    max_expires,
    max_bytes,
    headers_only,
  });
}

function canFastForward(config: Partial<ConsumerConfig>): boolean {
  const isPulled = !config.deliver_subject && config.ack_policy !== AckPolicy.None;
  return (
    isPulled && config.deliver_policy === DeliverPolicy.All && config.replay_policy === ReplayPolicy.Instant
  );
}

async function fastForward(
  manager: JetStreamManager,
  stream: string,
  name: string,
  seq: number,
): Promise<void> {
  const consumer = await manager.jetstream().consumers.get(stream, name);
  for (;;) {
    const { delivered, num_pending } = await consumer.info();
    const at = Math.max(delivered.stream_seq, (await manager.streams.info(stream)).state.first_seq - 1);
    const count = Math.min(SKIP_AT_ONCE, num_pending, seq - at);
    if (count <= 0) return;
    // A filtered consumer may fetch past its position. Those messages stay unacknowledged, and are redelivered.
    for await (const message of await consumer.fetch({ max_messages: count, expires: SKIP_WAIT_MS })) {
      if (message.seq <= seq) message.ack();
    }
  }
}
