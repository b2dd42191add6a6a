/** Combines every replica's metrics with the metrics of the whole stack. Every gateway returns the same set. */
import { deadLetterReasonSchema, type MetricFamily, type Queue, type Report } from '#contracts';
import { gaugeOf, MAX_SERIES, metric } from '#kit';
import type { StackStatus } from './stack-status.ts';

const NATS_UP = metric('nats_up', 'Whether the gateway could read NATS.');
const READY = metric('ready_replicas', 'Replicas that can work.', 'service');
const REPLICA_READY = metric('replica_ready', 'Whether a replica can work.', 'service', 'instance');
const DEPTH = metric('queue_depth', 'Work in a queue.', 'kind', 'name');
const AGE = metric('queue_oldest_age_seconds', 'The age of the oldest work in a queue.', 'kind', 'name');
const LAG = metric('consumer_lag', 'Events that a service has yet to handle.', 'stream', 'consumer');
const LAG_AGE = metric(
  'consumer_lag_seconds',
  'The age of the oldest unhandled event.',
  'stream',
  'consumer',
);
const LOG_EVENTS = metric('log_events', 'Events in a log.', 'stream');
const LOG_BYTES = metric('log_bytes', 'The size of a log.', 'stream');
const SET_ASIDE = metric('set_aside_messages', 'Poison messages that wait for the operator.', 'reason');

export function stackMetrics({ system, reports }: StackStatus): MetricFamily[] {
  const { problem, services, consumers, logs, set_aside } = system;
  const queues = withIdle(system.queues, reports).slice(0, MAX_SERIES);
  const reasons = problem ? [] : deadLetterReasonSchema.options;
  return [
    gaugeOf(NATS_UP, [[[], Number(problem === null)]]),
    gaugeOf(
      READY,
      services.map(({ name, replicas }) => [
        [name],
        replicas.filter(({ status }) => status === 'ready').length,
      ]),
    ),
    gaugeOf(
      REPLICA_READY,
      reports.map(({ replica }) => [[replica.service, replica.instance], Number(replica.status === 'ready')]),
    ),
    gaugeOf(
      DEPTH,
      queues.map(({ kind, name, depth }) => [[kind, name], depth]),
    ),
    gaugeOf(
      AGE,
      queues.map(({ kind, name, oldest_age_ms }) => [[kind, name], oldest_age_ms / 1000]),
    ),
    gaugeOf(
      LAG,
      consumers.map(({ stream, consumer, lag }) => [[stream, consumer], lag]),
    ),
    gaugeOf(
      LAG_AGE,
      consumers.map(({ stream, consumer, oldest_age_ms }) => [[stream, consumer], oldest_age_ms / 1000]),
    ),
    gaugeOf(
      LOG_EVENTS,
      logs.map(({ stream, events }) => [[stream], events]),
    ),
    gaugeOf(
      LOG_BYTES,
      logs.map(({ stream, bytes }) => [[stream], bytes]),
    ),
    gaugeOf(
      SET_ASIDE,
      reasons.map((reason) => [[reason], set_aside.filter((kept) => kept.reason === reason).length]),
    ),
    ...reports.flatMap(labelled),
  ];
}

/** Sorts the queues deepest first, and adds an empty queue for each agent and role that a runner serves. */
function withIdle(queues: readonly Queue[], reports: readonly Report[]): Queue[] {
  const all = queues.toSorted((a, b) => b.depth - a.depth);
  const add = (kind: Queue['kind'], name: string): void => {
    if (!all.some((queue) => queue.kind === kind && queue.name === name))
      all.push({ kind, name, depth: 0, oldest_age_ms: 0 });
  };
  for (const { replica } of reports) {
    for (const agent of replica.runner?.agents ?? []) add('moves', agent);
    for (const role of replica.runner?.roles ?? []) add('turns', role);
  }
  return all;
}

function labelled({ replica: { service, instance }, metrics }: Report): MetricFamily[] {
  return metrics.map((family) => ({
    ...family,
    values: family.values.map((value) => ({ ...value, labels: { ...value.labels, service, instance } })),
  }));
}
