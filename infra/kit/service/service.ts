/** The one shape of a service: `app.ts` defines it, tests start it, and `agora serve` runs it as a process. */
import type { z } from 'zod';
import { accept, healthRequest, type RequestSpec, type Result, type ServiceName } from '#contracts';
import { childController, TaskGroup } from '../async/async.ts';
import { ConfigError, EXIT_BAD_CONFIG, parseEnv, type ServiceConfig } from '../config.ts';
import { Bus, confirmed } from '../nats/bus.ts';
import { respond } from '../nats/requests.ts';
import { createLogger, type Logger, messageOf } from '../telemetry/logger.ts';
import { openTracer } from '../telemetry/tracing.ts';
import { type HealthCheck, serveHealth } from './health.ts';
import { type Reportable, StatusReporter } from './reporter.ts';

/** Under npm, one Ctrl+C arrives twice. */
const SAME_SIGNAL_MS = 500;
const TELL_SUPERVISOR_EVERY_MS = 200;

/** Answers a request, for as long as the service runs. */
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
  /** Aborts when the service is told to stop. The bus stays open until all that was given to `run` has ended. */
  signal: AbortSignal;
  /** Aborts when a stopping service is to wait no longer for the work that it has under way. */
  hurry: AbortSignal;
  run(task: Promise<unknown>): void;
  serve: Serve;
}

export interface App extends Reportable {
  check?: HealthCheck;
  /** The paid work that it will finish before it stops, in words for the operator. */
  waitingFor?(): string[];
  /** Called last, to let go of what the service's tasks used. */
  close?(): Promise<void>;
}

export interface Service<Config extends ServiceConfig> {
  name: ServiceName;
  configSchema: z.ZodType<Config>;
  /** Must not wait for a server: a service starts without them and connects when they come. */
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
    // The round trip also means that the server has our subscriptions, so a ready service can be asked.
    await confirmed(bus.link.nats.flush());
    return (await app.check?.().catch(messageOf)) ?? null;
  };
  const reporter = new StatusReporter(service.name, bus, stopping.signal, check, () => app);
  // A service reports for as long as it drains.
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

/** Runs a service until SIGTERM or SIGINT, or until its supervisor goes away. A second signal ends it at once. */
export async function runService<Config extends ServiceConfig>(service: Service<Config>): Promise<void> {
  const starting = startService(service, process.env);
  let stoppedAt = Number.POSITIVE_INFINITY;
  const stop = (): void => {
    if (Date.now() >= stoppedAt) return;
    stoppedAt = Date.now();
    void starting.then(async (running) => {
      // A supervisor shows this, and does not kill a service that still waits for something.
      setInterval(() => process.send?.(running.waitingFor(), () => {}), TELL_SUPERVISOR_EVERY_MS);
      await running.stop();
      process.exit(0);
    });
  };
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.on(signal, () => (Date.now() > stoppedAt + SAME_SIGNAL_MS ? process.exit(1) : stop()));
  }
  // A supervisor closes the channel to force the stop. If it has died, the whole stack is stopping.
  process.once('disconnect', () => {
    stop();
    void starting.then((running) => running.hurry());
  });
  // The supervisor reads our output. If it dies first, that is no reason to skip the shutdown.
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
