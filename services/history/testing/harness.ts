/** A real NATS and Postgres for one test, with services that run in its process. */

import { onTestFinished } from 'vitest';
import { ANSWER_LOG, type AnswerEvent, type LogSpec } from '#contracts';
import { connectBus } from '#harness/bus';
import { createDatabase, startNats } from '#harness/servers';
import { runForTest } from '#harness/services';
import {
  type Bus,
  createLogger,
  EventLog,
  type RunningService,
  type Service,
  type ServiceConfig,
} from '#kit';
import { pickPort } from '../../../infra/stack/ports.ts';
import { Store } from '../store/database.ts';
import type { Database } from '../store/tables.ts';

export interface Harness {
  bus: Bus;
  db: Database;
  databaseUrl: string;
  run<Config extends ServiceConfig>(
    service: Service<Config>,
    env?: Record<string, string>,
  ): Promise<RunningService>;
  /** Runs a service that listens, and gives its address. */
  serve<Config extends ServiceConfig>(
    service: Service<Config>,
    env?: Record<string, string>,
  ): Promise<string>;
  append<Event extends { subject: string }>(spec: LogSpec<Event>, events: Event[]): Promise<void>;
  appendAnswers(events: AnswerEvent[]): Promise<void>;
}

export const silent = createLogger('test', 'silent');

/** It is taken down when the test ends. */
export async function startHarness(): Promise<Harness> {
  const [nats, database] = await Promise.all([startNats(), createDatabase()]);
  const bus = await connectBus(nats.serviceUrl);
  const store = new Store(database.url, silent);
  onTestFinished(async () => {
    await Promise.all([bus.close(), store.close()]);
    await Promise.all([nats.stop(), database.drop()]);
  });
  const run: Harness['run'] = (service, env) =>
    runForTest(service, { NATS_URL: nats.serviceUrl, DATABASE_URL: database.url, ...env });
  return {
    bus,
    db: await store.open(),
    databaseUrl: database.url,
    run,
    async serve(service, env): Promise<string> {
      const port = await pickPort();
      await run(service, { AGORA_PORT: String(port), ...env });
      return `http://127.0.0.1:${port}`;
    },
    async append(spec, events): Promise<void> {
      const log = new EventLog(bus, spec);
      for (const event of events)
        await log.append(event.subject, event, (await log.last(event.subject))?.seq ?? 0);
    },
    async appendAnswers(events): Promise<void> {
      const log = new EventLog(bus, ANSWER_LOG);
      for (const event of events) await log.append(`${event.subject}.${crypto.randomUUID()}`, event, 0);
    },
  };
}
