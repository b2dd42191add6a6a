import {
  type Queue,
  type Report,
  SERVICE_NAMES,
  type ServiceName,
  STORE_LOSSES_BUCKET,
  type System,
} from '#contracts';
import { Bucket, type Bus, DeadLetterQueue, messageOf, within } from '#kit';
import type { Gateway } from '../gateway.ts';
import { consumerLags, logSizes, moveQueues } from './broker-state.ts';

const NATS_ANSWERS_WITHIN_MS = 4000;

type BrokerState = Omit<System, 'services'>;

export interface StackStatus {
  system: System;
  reports: Report[];
}

/** Reads the status of every service and of NATS. A part that is down is reported in the result, not thrown. */
export async function readStackStatus(
  { bus, config, poller }: Gateway,
  withMetrics: boolean,
): Promise<StackStatus> {
  const expected = config.AGORA_SERVICES;
  const reading = readBroker(bus, expected).catch((error: unknown) => unreadable(messageOf(error)));
  const [reports, broker] = await Promise.all([
    poller.take(withMetrics),
    within(NATS_ANSWERS_WITHIN_MS, reading, unreadable('It did not answer in time')),
  ]);
  const replicas = reports.map(({ replica }) => replica).sort((a, b) => a.instance.localeCompare(b.instance));
  const services = SERVICE_NAMES.map((name) => ({
    name,
    replicas: replicas.filter(({ service }) => service === name),
  })).filter(({ name, replicas }) => expected.includes(name) || replicas.length > 0);
  // Keep one entry for each queue. The replicas of a service share a store, and so report the same queues.
  const all = [...broker.queues, ...reports.flatMap(({ queues }) => queues)];
  const queues = [...new Map(all.map((queue) => [keyOf(queue), queue])).values()];
  return {
    system: { ...broker, services, queues: queues.sort((a, b) => keyOf(a).localeCompare(keyOf(b))) },
    reports,
  };
}

async function readBroker(bus: Bus, expected: readonly ServiceName[]): Promise<BrokerState> {
  if (!bus.connected) return unreadable('It is not reachable');
  const [queues, consumers, logs, set_aside, store_losses] = await Promise.all([
    moveQueues(bus),
    consumerLags(bus, expected),
    logSizes(bus),
    new DeadLetterQueue(bus).list(),
    new Bucket(bus, STORE_LOSSES_BUCKET).values(),
  ]);
  return { problem: null, queues, consumers, logs, set_aside, store_losses };
}

function unreadable(cause: string): BrokerState {
  const problem = `NATS could not be read. ${cause}.`;
  return { problem, queues: [], consumers: [], logs: [], set_aside: [], store_losses: [] };
}

function keyOf({ kind, name }: Queue): string {
  return `${kind} ${name}`;
}
