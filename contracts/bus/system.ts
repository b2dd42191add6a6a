/** What the operator sees of the running stack. */
import { z } from 'zod';
import { deadLetterSchema } from './dead-letters.ts';
import { type ServiceName, serviceNameSchema } from './services.ts';
import { type RequestSpec, request } from './specs.ts';
import { storeLossSchema } from './store-loss.ts';

export const runnerLoadSchema = z.object({
  slots: z.int(),
  busy: z.int().describe('The slots in use. Built-in bots take none.'),
  agents: z.array(z.string()).describe('The agents that it can play now.'),
  roles: z.array(z.string()).describe("The squad's roles that it can fill now."),
});
export type RunnerLoad = z.infer<typeof runnerLoadSchema>;

export const replicaSchema = z.object({
  service: serviceNameSchema,
  instance: z.string().describe('Its host and process id.'),
  version: z.string(),
  started_at: z.iso.datetime(),
  status: z
    .enum(['ready', 'unready', 'draining', 'silent'])
    .describe(
      'A replica is silent if it answered within the last minute, no longer does, and announced no shutdown.',
    ),
  problem: z.string().nullable(),
  rss_bytes: z.number(),
  runner: runnerLoadSchema.nullable(),
});
export type Replica = z.infer<typeof replicaSchema>;

export const queueSchema = z.object({
  kind: z.enum(['moves', 'turns', 'webhooks']),
  name: z.string().describe("The agent for moves, the role for a squad's turns."),
  depth: z
    .int()
    .describe('Moves count until they are made. Turns and webhooks count until a worker takes them.'),
  oldest_age_ms: z.number(),
});
export type Queue = z.infer<typeof queueSchema>;

export const consumerLagSchema = z.object({
  stream: z.string(),
  consumer: serviceNameSchema,
  lag: z.int().describe('The events that it has yet to handle.'),
  oldest_age_ms: z.number(),
});
export type ConsumerLag = z.infer<typeof consumerLagSchema>;

export const systemSchema = z.object({
  problem: z.string().nullable().describe('Why NATS could not be read. The lists are then incomplete.'),
  services: z.array(z.object({ name: serviceNameSchema, replicas: z.array(replicaSchema) })),
  queues: z.array(queueSchema).describe('The queues that are not empty.'),
  consumers: z.array(consumerLagSchema),
  logs: z.array(z.object({ stream: z.string(), events: z.int(), bytes: z.number() })),
  set_aside: z.array(deadLetterSchema),
  store_losses: z.array(storeLossSchema).describe('The latest loss of each store that each service found.'),
});
export type System = z.infer<typeof systemSchema>;

/** One metric with all its series, in the JSON of Prometheus's client for Node. */
export const metricFamilySchema = z.object({
  name: z.string(),
  help: z.string(),
  type: z.string(),
  values: z.array(
    z.object({
      metricName: z.string().optional(),
      labels: z.record(z.string(), z.union([z.string(), z.number()])),
      // JSON turns NaN into null, so read any value that is not a number as NaN.
      value: z.number().catch(Number.NaN),
    }),
  ),
});
export type MetricFamily = z.infer<typeof metricFamilySchema>;

const reportSchema = z.object({
  replica: replicaSchema,
  queues: z.array(queueSchema),
  metrics: z.array(metricFamilySchema),
});
export type Report = z.infer<typeof reportSchema>;

/** A gateway asks every replica for its status here. The topic of the poll, and of each report, is the gateway's id. */
export const STATUS_POLL_CHANNEL = {
  name: 'census',
  schema: z.object({ round: z.int(), withMetrics: z.boolean() }),
};
export const REPORT_CHANNEL = { name: 'report', schema: reportSchema.extend({ round: z.int() }) };
/** A replica announces its shutdown here, with its instance name. */
export const SHUTDOWN_CHANNEL = { name: 'farewell', schema: z.string() };

/** Every service answers this request: with null if it is healthy, or else with its problem. */
export function healthRequest(service: ServiceName): RequestSpec<null, string | null> {
  return { ...request(service, 'health', z.null(), z.string().nullable()), timeoutMs: 3000 };
}

export const readinessSchema = z.object({
  ready: z.boolean(),
  services: z.record(z.string(), z.string()).describe('"ok", or what is wrong, for each started service.'),
});
