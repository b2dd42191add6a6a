/** The queues and logs as NATS has them, which needs no service to be up. */
import type { MsgRequest } from 'nats';
import { type ConsumerLag, LOGS, type Queue, type ServiceName, type System } from '#contracts';
import type { Bus } from './bus.ts';
import { CONSUMER_NOT_FOUND, MESSAGE_NOT_FOUND, nullOn } from './errors.ts';
import { JOB_PREFIX, JOB_STREAM } from './streams.ts';

/** Outsiders may add any number of consumers, so ours are asked for by name. */
const CONSUMERS: readonly (readonly [ServiceName, string])[] = [
  ['game-engine', 'MATCHES'],
  ['game-engine', 'TOURNAMENTS'],
  ['game-engine', 'UNUSED_CALLS'],
  ['history', 'MATCHES'],
  ['history', 'RESULTS'],
  ['history', 'TOURNAMENTS'],
  ['history', 'UNUSED_CALLS'],
  ['history', 'LONG_TEXTS'],
  ['analyst', 'RESULTS'],
  ['playground', 'MATCHES'],
];

/** One for each agent that owes a move, whether or not a runner serves it. */
export async function moveQueues(bus: Bus): Promise<Queue[]> {
  const { state } = await bus.link.manager.streams.info(JOB_STREAM, { subjects_filter: `${JOB_PREFIX}.>` });
  const depths = new Map<string, number>();
  for (const subject of Object.keys(state.subjects ?? {})) {
    const [token = ''] = subject.slice(JOB_PREFIX.length + 1).split('.', 1);
    depths.set(token, (depths.get(token) ?? 0) + 1);
  }
  const queues = new Map<string, Queue>();
  await Promise.all(
    [...depths].map(async ([token, depth]) => {
      const ageMs = await ageOfFirst(bus, JOB_STREAM, 1, `${JOB_PREFIX}.${token}.>`);
      // Each version of an agent has a queue of its own.
      const name = token.replace(/_[^_]*$/, '').replaceAll('~', '.');
      const other = queues.get(name) ?? { depth: 0, oldest_age_ms: 0 };
      queues.set(name, {
        kind: 'moves',
        name,
        depth: depth + other.depth,
        oldest_age_ms: Math.max(ageMs, other.oldest_age_ms),
      });
    }),
  );
  return [...queues.values()];
}

export async function consumerLags(bus: Bus, services: readonly ServiceName[]): Promise<ConsumerLag[]> {
  const { manager, consumerName } = bus.link;
  const lags = CONSUMERS.filter(([consumer]) => services.includes(consumer)).map(
    async ([consumer, stream]) => {
      const info = await nullOn(CONSUMER_NOT_FOUND, manager.consumers.info(stream, consumerName(consumer)));
      if (!info) return [];
      // The engine leaves an event unacknowledged for as long as its move is owed, which is no lag.
      const [lag, handled] =
        consumer === 'game-engine'
          ? [info.num_pending, info.delivered]
          : [info.num_pending + info.num_ack_pending, info.ack_floor];
      const oldest_age_ms = lag > 0 ? await ageOfFirst(bus, stream, handled.stream_seq + 1, '>') : 0;
      return { stream, consumer, lag, oldest_age_ms };
    },
  );
  return (await Promise.all(lags)).flat();
}

export function logSizes({ link }: Bus): Promise<System['logs']> {
  return Promise.all(
    LOGS.map(async ({ stream }) => {
      const { state } = await link.manager.streams.info(stream);
      return { stream, events: state.messages, bytes: state.bytes };
    }),
  );
}

async function ageOfFirst({ link }: Bus, stream: string, seq: number, subject: string): Promise<number> {
  const asked = link.manager.streams.getMessage(stream, { seq, next_by_subj: subject } as MsgRequest);
  const message = await nullOn(MESSAGE_NOT_FOUND, asked);
  return message ? Math.max(0, Date.now() - message.time.getTime()) : 0;
}
