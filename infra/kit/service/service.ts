/** What all services have in common: `app.ts` defines a service, tests start it, and `main.ts` runs it. */
import type { z } from 'zod';
import { accept, healthRequest, type RequestSpec, type Result, type ServiceName } from '#contracts';
import { childController, TaskGroup, waitBriefly } from '../async/async.ts';
import { ConfigError, EXIT_BAD_CONFIG, parseEnv, type ServiceConfig } from '../config.ts';
import { Bus } from '../nats/bus.ts';
import { respond } from '../nats/requests.ts';
import { createLogger, type Logger, messageOf } from '../telemetry/logger.ts';
import { openTracer } from '../telemetry/tracing.ts';
import { type HealthCheck, serveHealth } from './health.ts';
import { type Reportable, StatusReporter } from './reporter.ts';

/** Under npm, one Ctrl+C arrives as two signals. Signals this close together count as one. */
const SAME_SIGNAL_MS = 500;
const TELL_SUPERVISOR_EVERY_MS = 200;

/** Registers a request handler, for as long as the service runs. */
export type Serve = <Input, Output>(
  spec: RequestSpec<Input, Output>,
  handler: (input: Input, abandoned: AbortSignal) => Promise<Result<Output>>,
) => void;

export interface ServiceContext<Config> {
  config: Config;
  env: NodeJS.ProcessEnv;
  bus: Bus;
  log: Logger;
  reporter: StatusReporter;
  /** Aborts when the service is told to stop. The bus stays open until every task given to `run` has ended. */
  signal: AbortSignal;
  /** Aborts when the stop is forced, and the service must no longer wait for its work in progress. */
  hurry: AbortSignal;
  run(task: Promise<unknown>): void;
  serve: Serve;
}

export interface App extends Reportable {
  check?: HealthCheck;
  /** Describes, for the operator, the paid work that the service will finish before it stops. */
  waitingFor?(): string[];
  /** Called after all tasks have ended, to release resources such as database connections. */
  close?(): Promise<void>;
}

export interface Service<Config extends ServiceConfig> {
  name: ServiceName;
  configSchema: z.ZodType<Config>;
  /** Sets the service up. Must not wait for NATS or a database: a service starts without them, and connects later. */
  assemble(context: ServiceContext<Config>): Promise<App>;
}

export interface RunningService {
  check: HealthCheck;
  stop(): Promise<void>;
  hurry(): void;
  waitingFor(): string[];
}

export async function startService<Config extends ServiceConfig>(
  service: Service<Config>,
  env: NodeJS.ProcessEnv,
): Promise<RunningService> {
  const config = parseEnv(service.configSchema, env);
  const log = createLogger(service.name, config.AGORA_LOG_LEVEL);
  const bus = new Bus(config.NATS_URL, `agora-${service.name}`, log, config.AGORA_STREAM_REPLICAS);
  const stopping = childController();
  const hurry = childController();
  const tasks = new TaskGroup((error) => log.error({ err: error }, 'A background task failed'));
  let app: App = {};
  const check = async (): Promise<string | null> => {
    if (stopping.signal.aborted) return 'It is shutting down.';
    if (!bus.connected) return 'It cannot reach NATS.';
    // The flush also ensures that NATS has our subscriptions, so a ready service can receive requests.
    await waitBriefly(bus.link.nats.flush());
    return (await app.check?.().catch(messageOf)) ?? null;
  };
  const reporter = new StatusReporter({
    name: service.name,
    bus,
    stopping: stopping.signal,
    check,
    app: () => app,
  });
  // Status reports continue while the service finishes its work.
  const drained = childController();
  let reporting: Promise<void> | undefined;
  const stop = async (): Promise<void> => {
    stopping.abort();
    await tasks.settled();
    drained.abort();
    await Promise.all([reporting, bus.tracer?.close(), app.close?.()]);
    await bus.close();
  };
  try {
    const run = (task: Promise<unknown>): void => tasks.add(task);
    const serve: Serve = (spec, handler) => run(respond(bus, spec, stopping.signal, handler));
    bus.tracer = await openTracer(service.name, reporter.instance, env, log);
    app = await service.assemble({
      config,
      env,
      bus,
      log,
      reporter,
      signal: stopping.signal,
      hurry: hurry.signal,
      run,
      serve,
    });
    serve(healthRequest(service.name), async () => accept(await check()));
    reporting = reporter.run(drained.signal);
    const port = config.AGORA_HEALTH_PORT;
    const health = port ? await serveHealth(port, check, () => reporter.metrics()) : null;
    log.info('Started');
    return {
      check,
      hurry: () => hurry.abort(),
      stop: () => stop().finally(() => health?.close()),
      waitingFor: () => app.waitingFor?.() ?? [],
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Runs a service until SIGTERM or SIGINT, or until its supervisor exits. A second signal exits at once. */
export async function runService<Config extends ServiceConfig>(service: Service<Config>): Promise<void> {
  const starting = startService(service, process.env);
  let stoppedAt = Number.POSITIVE_INFINITY;
  const stop = (): void => {
    if (Date.now() >= stoppedAt) return;
    stoppedAt = Date.now();
    void starting.then(async (running) => {
      // The supervisor shows this list, and does not kill a service while the list has entries.
      setInterval(() => process.send?.(running.waitingFor(), () => {}), TELL_SUPERVISOR_EVERY_MS);
      await running.stop();
      process.exit(0);
    });
  };
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.on(signal, () => (Date.now() > stoppedAt + SAME_SIGNAL_MS ? process.exit(1) : stop()));
  }
  // The supervisor closes the IPC channel to force a stop. The channel also closes if the supervisor dies.
  process.once('disconnect', () => {
    stop();
    void starting.then((running) => running.hurry());
  });
  // Writing output fails if the supervisor has died. Ignore that, so that the shutdown still runs.
  for (const output of [process.stdout, process.stderr]) output.on('error', () => {});
  try {
    await starting;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    process.stderr.write(`${service.name} cannot start.\n${error.message}\n`, () =>
      process.exit(EXIT_BAD_CONFIG),
    );
  }
}
