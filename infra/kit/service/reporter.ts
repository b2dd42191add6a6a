/** Reports one replica's status and metrics, to the gateways that poll for them and on the health port. */

import { hostname } from 'node:os';
import {
  type MetricFamily,
  type Queue,
  REPORT_CHANNEL,
  type Report,
  type RunnerLoad,
  type ServiceName,
  SHUTDOWN_CHANNEL,
  STATUS_POLL_CHANNEL,
} from '#contracts';
import { within } from '../async/async.ts';
import type { Bus } from '../nats/bus.ts';
import { Channel } from '../nats/channel.ts';
import { packageVersion } from '../package-root.ts';
import { messageOf } from '../telemetry/logger.ts';
import { processFamilies } from '../telemetry/metrics.ts';
import type { HealthCheck } from './health.ts';

/** How long a status report waits for the database, so that a stalled one does not make its service look dead. */
const STORE_ANSWERS_WITHIN_MS = 1000;

export interface Reportable {
  /** The queues that the service keeps in its own database. */
  queues?(): Promise<Queue[]>;
  load?(): RunnerLoad;
}

interface ReportedService {
  name: ServiceName;
  bus: Bus;
  stopping: AbortSignal;
  check: HealthCheck;
  app(): Reportable;
}

let replicasInProcess = 0;

export class StatusReporter {
  readonly instance = `${hostname()}:${process.pid}${replicasInProcess++ ? `.${replicasInProcess}` : ''}`;
  readonly #startedAt = new Date().toISOString();
  readonly #service: ReportedService;

  constructor(service: ReportedService) {
    this.#service = service;
  }

  async metrics(): Promise<MetricFamily[]> {
    return [...(await processFamilies()), ...(await this.#service.bus.metrics.families())];
  }

  async report(withMetrics: boolean): Promise<Report> {
    const { name, stopping, check } = this.#service;
    const app = this.#service.app();
    const metrics = withMetrics ? await this.metrics() : [];
    const [problem, queues] = await Promise.all([
      within(STORE_ANSWERS_WITHIN_MS, check().catch(messageOf), 'Its health check is slow.'),
      within(STORE_ANSWERS_WITHIN_MS, app.queues?.().catch(() => []) ?? Promise.resolve([]), []),
    ]);
    const replica = {
      service: name,
      instance: this.instance,
      version: packageVersion,
      started_at: this.#startedAt,
      status: stopping.aborted ? 'draining' : problem ? 'unready' : 'ready',
      problem,
      rss_bytes: process.memoryUsage.rss(),
      runner: app.load?.() ?? null,
    } as const;
    return { replica, queues, metrics };
  }

  /** Answers status polls until the signal aborts, then announces that this replica has shut down. */
  async run(signal: AbortSignal): Promise<void> {
    const { name, bus } = this.#service;
    const reports = new Channel(bus, REPORT_CHANNEL);
    await new Channel(bus, STATUS_POLL_CHANNEL).listen('*', signal, ({ round, withMetrics }, gateway) => {
      this.report(withMetrics)
        .then((report) => signal.aborted || reports.publish(gateway, { ...report, round }))
        .catch((error: unknown) => bus.log.warn(`Could not report to a gateway: ${messageOf(error)}`));
    });
    new Channel(bus, SHUTDOWN_CHANNEL).publish(name, this.instance);
  }
}
