/**
 * Asks every replica of every service for its status. The number of replicas is unknown, so a round waits at least
 * SHORTEST_ROUND_MS, and longer while a recently seen replica or a whole service has not answered.
 */
import { randomUUID } from 'node:crypto';
import {
  REPORT_CHANNEL,
  type Replica,
  type Report,
  type ServiceName,
  SHUTDOWN_CHANNEL,
  STATUS_POLL_CHANNEL,
} from '#contracts';
import { type Bus, Channel, pause, type StatusReporter } from '#kit';

const SHORTEST_ROUND_MS = 200;
const LONGEST_ROUND_MS = 2000;
const POLL_EVERY_MS = 20;
const FORGET_SILENT_AFTER_MS = 60_000;

export class ReplicaPoller {
  readonly #id = randomUUID();
  readonly #bus: Bus;
  readonly #self: StatusReporter;
  readonly #services: readonly ServiceName[];
  readonly #known = new Map<string, { replica: Replica; heardAt: number }>();
  readonly #rounds = new Map<number, Map<string, Report>>();
  #lastRound = 0;

  constructor(bus: Bus, self: StatusReporter, services: readonly ServiceName[]) {
    this.#bus = bus;
    this.#self = self;
    this.#services = services;
  }

  async run(signal: AbortSignal): Promise<void> {
    await Promise.all([
      new Channel(this.#bus, REPORT_CHANNEL).listen(this.#id, signal, ({ round, ...report }) => {
        const { replica } = report;
        this.#known.set(replica.instance, { replica, heardAt: Date.now() });
        this.#rounds.get(round)?.set(replica.instance, report);
      }),
      new Channel(this.#bus, SHUTDOWN_CHANNEL).listen('*', signal, (instance) =>
        this.#known.delete(instance),
      ),
    ]);
  }

  /** Collects one round of reports. This gateway's own report is included even while NATS is down. */
  async take(withMetrics: boolean): Promise<Report[]> {
    const [round, reports] = [++this.#lastRound, new Map<string, Report>()];
    for (const [instance, { heardAt }] of this.#known)
      if (Date.now() - heardAt > FORGET_SILENT_AFTER_MS) this.#known.delete(instance);
    this.#rounds.set(round, reports);
    try {
      new Channel(this.#bus, STATUS_POLL_CHANNEL).publish(this.#id, { round, withMetrics });
      await pause(SHORTEST_ROUND_MS);
      // Count polls instead of elapsed time, so that a stall in this process does not shorten the replicas' deadline.
      let polls = (LONGEST_ROUND_MS - SHORTEST_ROUND_MS) / POLL_EVERY_MS;
      while (polls-- > 0 && this.#bus.connected && this.#isAnyMissing(reports)) await pause(POLL_EVERY_MS);
    } finally {
      this.#rounds.delete(round);
    }
    const { instance } = this.#self;
    if (!reports.has(instance)) reports.set(instance, await this.#self.report(withMetrics));
    const silent = [...this.#known.values()].filter(({ replica }) => !reports.has(replica.instance));
    return [...reports.values(), ...silent.map(({ replica }) => silentReport(replica))];
  }

  #isAnyMissing(reports: ReadonlyMap<string, Report>): boolean {
    const heard = new Set([...reports.values()].map(({ replica }) => replica.service));
    return (
      this.#services.some((service) => !heard.has(service)) ||
      [...this.#known.keys()].some((instance) => !reports.has(instance))
    );
  }
}

function silentReport(last: Replica): Report {
  const replica: Replica = { ...last, status: 'silent', problem: 'It has stopped answering.', runner: null };
  return { replica, queues: [], metrics: [] };
}
