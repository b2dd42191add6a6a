/** Combines every replica's metrics with the metrics of the whole stack. Every gateway returns the same set. */
import { deadLetterReasonSchema, type MetricFamily, type Queue, type Replica, type Report } from '#contracts';
import { gaugeOf, MAX_SERIES, metric } from '#kit';
import type { StackStatus } from './stack-status.ts';

const NATS_UP = metric('nats_up', 'Whether the gateway could read NATS.');
const READY = metric('ready_replicas', 'Replicas that can work.', 'service');
const REPLICA_READY = metric('replica_ready', 'Whether a replica can work.', 'service', 'instance');
const DEPTH = metric('queue_depth', 'Work in a queue.', 'kind', 'name');
const AGE = metric('queue_oldest_age_seconds', 'The age of the oldest work in a queue.', 'kind', 'name');
const LAG = metric('consumer_lag', 'Events that a service has yet to handle.', 'stream', 'consumer');
const LAG_AGE = metric('consumer_lag_seconds', "The oldest unhandled event's age.", 'stream', 'consumer');
const LOG_EVENTS = metric('log_events', 'Events in a log.', 'stream');
const LOG_BYTES = metric('log_bytes', 'The size of a log.', 'stream');
const SET_ASIDE = metric('set_aside_messages', 'Poison messages that wait for the operator.', 'reason');

export function stackMetrics({ system, reports }: StackStatus): MetricFamily[] {
  const { problem, services, consumers, logs, set_aside } = system;
  const queues = withIdle(system.queues, reports).slice(0, MAX_SERIES);
  const replicas = reports.map(({ replica }) => replica);
  const byService = services.map(({ name, replicas }) => ({ service: name, replicas }));
  const reasons = problem ? [] : deadLetterReasonSchema.options.map((reason) => ({ reason }));
  const isReady = ({ status }: Replica): boolean => status === 'ready';
  return [
    gaugeOf(NATS_UP, [[[], Number(problem === null)]]),
    gaugeOver(byService, READY, (service) => service.replicas.filter(isReady).length),
    gaugeOver(replicas, REPLICA_READY, (replica) => Number(isReady(replica))),
    gaugeOver(queues, DEPTH, ({ depth }) => depth),
    gaugeOver(queues, AGE, ({ oldest_age_ms }) => oldest_age_ms / 1000),
    gaugeOver(consumers, LAG, ({ lag }) => lag),
    gaugeOver(consumers, LAG_AGE, ({ oldest_age_ms }) => oldest_age_ms / 1000),
    gaugeOver(logs, LOG_EVENTS, ({ events }) => events),
    gaugeOver(logs, LOG_BYTES, ({ bytes }) => bytes),
    gaugeOver(reasons, SET_ASIDE, ({ reason }) => set_aside.filter((kept) => kept.reason === reason).length),
    ...reports.flatMap(labelled),
  ];
}

/** A gauge with one sample for each row. Each label takes its value from the row's field of the same name. */
function gaugeOver<Label extends string, Row extends Record<Label, string>>(
  rows: readonly Row[],
  gauge: ReturnType<typeof metric<readonly Label[]>>,
  measure: (row: Row) => number,
): MetricFamily {
  const labelsOf = (row: Row): string[] => gauge.labelNames.map((label) => row[label]);
  return gaugeOf<readonly string[]>(
    gauge,
    rows.map((row) => [labelsOf(row), measure(row)]),
  );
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
