/** The move queues, consumers and logs as NATS reports them. Reading them needs no other service to be up. */
import { countBy } from 'es-toolkit';
import { type ConsumerLag, LOGS, MOVE_QUEUE, type Queue, type ServiceName, type System } from '#contracts';
import { ageOfFirstMs, type Bus, consumerInfo, idsIn } from '#kit';

/**
 * The streams whose consumer lag is reported, by service. Outside programs may add consumers too, so ours are found by
 * name.
 */
const CONSUMED_STREAMS: Partial<Record<ServiceName, string[]>> = {
  'game-engine': ['MATCHES', 'TOURNAMENTS', 'UNUSED_CALLS', 'EXAMS', 'EXAM_ANSWERS'],
  history: [
    'MATCHES',
    'RESULTS',
    'TOURNAMENTS',
    'UNUSED_CALLS',
    'LONG_TEXTS',
    'VOIDS',
    'EXAMS',
    'EXAM_ANSWERS',
  ],
  analyst: ['RESULTS'],
  playground: ['MATCHES'],
};

/** One entry for each agent that has a move to make, whether or not a runner serves the agent. */
export async function moveQueues(bus: Bus): Promise<Queue[]> {
  const depths = countBy(await idsIn(bus, MOVE_QUEUE), (id) => id.split('.', 1)[0] ?? '');
  const queues = new Map<string, Queue>();
  await Promise.all(
    Object.entries(depths).map(async ([token, depth]) => {
      const ageMs = await ageOfFirstMs(bus, MOVE_QUEUE.stream, 1, `${MOVE_QUEUE.prefix}.${token}.>`);
      // Each version of an agent has its own queue. They are added up under the agent's id.
      const name = token.replace(/_[^_]*$/, '').replaceAll('~', '.');
      const other = queues.get(name) ?? { depth: 0, oldest_age_ms: 0 };
      const oldest_age_ms = Math.max(ageMs, other.oldest_age_ms);
      queues.set(name, { kind: 'moves', name, depth: depth + other.depth, oldest_age_ms });
    }),
  );
  return [...queues.values()];
}

export async function consumerLags(bus: Bus, services: readonly ServiceName[]): Promise<ConsumerLag[]> {
  const lags = (Object.entries(CONSUMED_STREAMS) as [ServiceName, string[]][])
    .filter(([name]) => services.includes(name))
    .flatMap(([name, streams]) => streams.map((stream) => lagOf(bus, name, stream)));
  return (await Promise.all(lags)).filter((lag) => lag !== null);
}

async function lagOf(bus: Bus, consumer: ServiceName, stream: string): Promise<ConsumerLag | null> {
  const info = await consumerInfo(bus, stream, consumer);
  if (!info) return null;
  // The engine acknowledges an event only after the next move is made, so such events do not count as lag.
  const [lag, handled] =
    consumer === 'game-engine'
      ? [info.num_pending, info.delivered]
      : [info.num_pending + info.num_ack_pending, info.ack_floor];
  const oldest_age_ms = lag > 0 ? await ageOfFirstMs(bus, stream, handled.stream_seq + 1) : 0;
  return { stream, consumer, lag, oldest_age_ms };
}

export function logSizes({ link }: Bus): Promise<System['logs']> {
  return Promise.all(
    LOGS.map(async ({ stream }) => {
      const { state } = await link.manager.streams.info(stream);
      return { stream, events: state.messages, bytes: state.bytes };
    }),
  );
}
