/** How much NATS holds: its store, logs, queues and consumers. Reading these needs no service to be up. */
import type { ConsumerInfo, MsgRequest } from 'nats';
import { z } from 'zod';
import type { LogSpec, ServiceName } from '#contracts';
import type { Bus } from './bus.ts';
import { CONSUMER_NOT_FOUND, MESSAGE_NOT_FOUND, nullOn } from './errors.ts';

/** The subject that asks a NATS server for its storage use. nats.conf exports it from the system account. */
const SERVER_REPORT = '$SYS.REQ.SERVER.PING.JSZ';
const REPORT_WITHIN_MS = 1000;

const reportSchema = z.object({
  data: z.object({ storage: z.number(), config: z.object({ max_storage: z.number() }) }),
});

export interface StoreUse {
  usedBytes: number;
  /** NATS refuses writes beyond this size. Infinity if NATS reports no limit. */
  sizeBytes: number;
}

/** The bytes used and allowed in the server's store or in the account's quota, whichever is fuller. */
export async function storeUse({ link }: Bus): Promise<StoreUse> {
  const [account, server] = await Promise.all([
    link.manager.getAccountInfo(),
    link.nats
      .request(SERVER_REPORT, '', { timeout: REPORT_WITHIN_MS })
      .then((reply) => reportSchema.parse(reply.json()).data)
      .catch(() => null),
  ]);
  const quota = useOf(account.storage, account.limits.max_storage);
  const disk = server ? useOf(server.storage, server.config.max_storage) : quota;
  return quota.usedBytes / quota.sizeBytes > disk.usedBytes / disk.sizeBytes ? quota : disk;
}

function useOf(usedBytes: number, maxBytes: number): StoreUse {
  return { usedBytes, sizeBytes: maxBytes > 0 ? maxBytes : Number.POSITIVE_INFINITY };
}

/** How many of a log's events the service has yet to acknowledge. */
export async function unacknowledgedIn(
  bus: Bus,
  { stream }: LogSpec<unknown>,
  service: ServiceName,
): Promise<number> {
  const info = await consumerInfo(bus, stream, service);
  return info ? info.num_ack_pending + info.num_pending : 0;
}

/** NATS's report on the service's consumer of a stream, or null if the service has never consumed the stream. */
export function consumerInfo(
  { link }: Bus,
  stream: string,
  service: ServiceName,
): Promise<ConsumerInfo | null> {
  return nullOn(CONSUMER_NOT_FOUND, link.manager.consumers.info(stream, link.consumerName(service)));
}

/** The subjects that hold a message, without the prefix: the ids in a log, or `<queue>.<key>` of each job. */
export async function idsIn(
  { link }: Bus,
  { stream, prefix }: { stream: string; prefix: string },
): Promise<string[]> {
  const { state } = await link.manager.streams.info(stream, { subjects_filter: `${prefix}.>` });
  return Object.keys(state.subjects ?? {}).map((subject) => subject.slice(prefix.length + 1));
}

/** The age of the first message at or after `seq` that matches the subject, or 0 if there is none. */
export async function ageOfFirstMs(
  { link }: Bus,
  stream: string,
  seq: number,
  subject = '>',
): Promise<number> {
  const asked = link.manager.streams.getMessage(stream, { seq, next_by_subj: subject } as MsgRequest);
  const message = await nullOn(MESSAGE_NOT_FOUND, asked);
  return message ? Math.max(0, Date.now() - message.time.getTime()) : 0;
}
