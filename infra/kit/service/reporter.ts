/** What one replica says about itself: to a gateway's census, and on its own health port. */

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

/** A store that hangs must not make its service look dead. */
const STORE_ANSWERS_WITHIN_MS = 1000;

export interface Reportable {
  /** The work that waits in the service's own store. */
  queues?(): Promise<Queue[]>;
  load?(): RunnerLoad;
}

let replicasInProcess = 0;

export class StatusReporter {
  readonly instance = `${hostname()}:${process.pid}${replicasInProcess++ ? `.${replicasInProcess}` : ''}`;
  readonly #startedAt = new Date().toISOString();
  readonly #service: ServiceName;
  readonly #bus: Bus;
  readonly #stopping: AbortSignal;
  readonly #check: HealthCheck;
  readonly #app: () => Reportable;

  constructor(
    service: ServiceName,
    bus: Bus,
    stopping: AbortSignal,
    check: HealthCheck,
    app: () => Reportable,
  ) {
    this.#service = service;
    this.#bus = bus;
    this.#stopping = stopping;
    this.#check = check;
    this.#app = app;
  }

  async metrics(): Promise<MetricFamily[]> {
    return [...(await processFamilies()), ...(await this.#bus.metrics.families())];
  }

  async report(withMetrics: boolean): Promise<Report> {
    const app = this.#app();
    const metrics = withMetrics ? await this.metrics() : [];
    const [problem, queues] = await Promise.all([
      within(STORE_ANSWERS_WITHIN_MS, this.#check().catch(messageOf), 'Its health check is slow.'),
      app.queues
        ? within(
            STORE_ANSWERS_WITHIN_MS,
            app.queues().catch(() => []),
            [],
          )
        : [],
    ]);
    const replica = {
      service: this.#service,
      instance: this.instance,
      version: packageVersion,
      started_at: this.#startedAt,
      status: this.#stopping.aborted ? 'draining' : problem ? 'unready' : 'ready',
      problem,
      rss_bytes: process.memoryUsage.rss(),
      runner: app.load?.() ?? null,
    } as const;
    return { replica, queues, metrics };
  }

  /** Answers every census until the signal aborts, then says that it has gone. */
  async run(signal: AbortSignal): Promise<void> {
    const reports = new Channel(this.#bus, REPORT_CHANNEL);
    await new Channel(this.#bus, STATUS_POLL_CHANNEL).listen(
      '*',
      signal,
      ({ round, withMetrics }, gateway) => {
        this.report(withMetrics)
          .then((report) => signal.aborted || reports.publish(gateway, { ...report, round }))
          .catch((error: unknown) =>
            this.#bus.log.warn(`Could not report to a gateway: ${messageOf(error)}`),
          );
      },
    );
    new Channel(this.#bus, SHUTDOWN_CHANNEL).publish(this.#service, this.instance);
  }
}
