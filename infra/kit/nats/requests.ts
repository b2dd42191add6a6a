import { ErrorCode, headers, type Msg, NatsError, nuid } from 'nats';
import { z } from 'zod';
import { overLimit, problemSchema, type Refusal, type RequestSpec, type Result, refuse } from '#contracts';
import { aborted, childController, onAbort, TaskGroup } from '../async/async.ts';
import { metric } from '../telemetry/metrics.ts';
import { type Bus, BusDownError, confirmed } from './bus.ts';
import { compiled } from './decode.ts';
import { isUnavailable } from './errors.ts';
import { isOutage } from './failures.ts';

const DEFAULT_TIMEOUT_MS = 5000;
const LOG_OUTAGE_EVERY_MS = 10_000;
const REQUEST_ID = 'Agora-Request-Id';
const FAILURES = metric(
  'request_failures_total',
  'Requests from other services that got a 5xx.',
  'request',
  'status',
);

const replySchema = z.discriminatedUnion('ok', [
  z.object({ ok: z.literal(true), value: z.unknown() }),
  z.object({ ok: z.literal(false), problem: problemSchema }),
]);

export function subjectOf({ service, name }: RequestSpec<unknown, unknown>): string {
  return `agora.private.v1.request.${service}.${name}`;
}

/** Where a caller says, by its request's id, that it no longer waits. Every replica hears it. */
function abandonSubjectOf(spec: RequestSpec<unknown, unknown>): string {
  return `${subjectOf(spec)}.abandon`;
}

/** The refusal for an error that means "NATS is away", or null for any other. */
export function refusalWhenBusDown(error: unknown): Refusal | null {
  const down = error instanceof BusDownError || isUnavailable(error);
  return down ? refuse(503, 'NATS is not reachable. Try again shortly.') : null;
}

/**
 * Asks any replica of a service. One that is away or silent gives a 503 that names it. When the signal
 * aborts, the service is told to stop its work, and answers at once.
 */
export async function ask<Input, Output>(
  bus: Bus,
  spec: RequestSpec<Input, Output>,
  input: Input,
  signal?: AbortSignal,
): Promise<Result<Output>> {
  let message: Msg;
  try {
    message = await send(bus, spec, JSON.stringify(input), signal);
  } catch (error) {
    const code = error instanceof NatsError && bus.connected ? error.code : null;
    if (code === ErrorCode.MaxPayloadExceeded)
      return overLimit('body_size', `That is too large to hand to the ${spec.service} service.`);
    // JSON.parse reads far deeper nesting than JSON.stringify can print.
    if (error instanceof RangeError) return refuse(400, 'That is nested too deeply.');
    if (code === ErrorCode.NoResponders) return refuse(503, `The ${spec.service} service is not running.`);
    if (code === ErrorCode.Timeout) return refuse(503, `The ${spec.service} service did not answer in time.`);
    return refusalWhenBusDown(error) ?? Promise.reject(error);
  }
  const reply = replySchema.parse(message.json());
  return reply.ok ? { ok: true, value: spec.output.parse(reply.value) } : reply;
}

function send(
  { link: { nats }, tracer }: Bus,
  spec: RequestSpec<unknown, unknown>,
  body: string,
  signal?: AbortSignal,
): Promise<Msg> {
  const timeout = spec.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  if (!signal) return nats.request(subjectOf(spec), body, { timeout, headers: tracer?.headers() });
  const id = nuid.next();
  const named = headers();
  named.set(REQUEST_ID, id);
  const reply = nats.request(subjectOf(spec), body, { timeout, headers: tracer?.headers(named) ?? named });
  return reply.finally(onAbort(signal, () => nats.isClosed() || nats.publish(abandonSubjectOf(spec), id)));
}

/**
 * Answers a request until the signal aborts, then finishes the answers that it has begun. The handler's own
 * signal aborts when its caller abandons the request or the connection is lost.
 */
export async function respond<Input, Output>(
  bus: Bus,
  spec: RequestSpec<Input, Output>,
  signal: AbortSignal,
  handler: (input: Input, abandoned: AbortSignal) => Promise<Result<Output>>,
): Promise<void> {
  const underWay = new Map<string, AbortController>();
  const refusalFor = failureReporter(bus, spec);
  const replyTo = async (message: Msg, lost: AbortSignal): Promise<Result<Output>> => {
    const id = message.headers?.get(REQUEST_ID);
    const wanted = id ? childController(lost) : null;
    if (id && wanted) underWay.set(id, wanted);
    try {
      const input = compiled(spec.input).safeParse(message.json());
      return input.success
        ? await handler(input.data, wanted?.signal ?? lost)
        : refuse(400, z.prettifyError(input.error));
    } catch (error) {
      return refusalWhenBusDown(error) ?? refusalFor(error);
    } finally {
      wanted?.abort();
      if (id) underWay.delete(id);
    }
  };
  const answers = new TaskGroup((error) => bus.log.debug({ err: error }, 'An answer was not delivered'));
  await bus.keep(`Answering "${spec.name}"`, signal, async ({ nats, signal: lost }, linked) => {
    const abandonments = nats.subscribe(abandonSubjectOf(spec), {
      callback: (error, message) => error || underWay.get(message.string())?.abort(),
    });
    const requests = nats.subscribe(subjectOf(spec), {
      queue: spec.service,
      callback: (error, message) => {
        // What an outside push consumer aims here is empty or keeps its own subject, and is no request.
        if (error || message.subject !== subjectOf(spec) || message.data.length === 0) return;
        answers.add(
          observed(bus, spec, message, () => replyTo(message, lost)).then((reply) =>
            message.respond(JSON.stringify(reply)),
          ),
        );
      },
    });
    await aborted(linked);
    abandonments.unsubscribe();
    if (!nats.isClosed()) await confirmed(requests.drain());
  });
  await answers.settled();
}

/** A caller blames its own work for a 500, so an outage, such as a full store, is a 503. Callers repeat those quickly. */
function failureReporter({ log }: Bus, spec: RequestSpec<unknown, unknown>): (error: unknown) => Refusal {
  let outageLoggedAt = Number.NEGATIVE_INFINITY;
  return (error) => {
    if (!isOutage(error)) {
      log.error({ err: error }, `Could not answer "${spec.name}"`);
      return refuse(500, `The ${spec.service} service failed. Its log has the cause.`);
    }
    if (performance.now() - outageLoggedAt > LOG_OUTAGE_EVERY_MS) {
      outageLoggedAt = performance.now();
      log.error({ err: error }, `Cannot answer "${spec.name}" for now`);
    }
    return refuse(503, `The ${spec.service} service cannot do that for now. Its log has the cause.`);
  };
}

/** Counts failures. Only a request that is part of a trace gets a span, so polling begins none. */
async function observed<Output>(
  { metrics, tracer }: Bus,
  { name }: RequestSpec<unknown, unknown>,
  message: Msg,
  answer: () => Promise<Result<Output>>,
): Promise<Result<Output>> {
  const parent = tracer?.contextIn(message.headers);
  const span = parent && tracer?.start(name, { parent, kind: 'server' });
  const reply = await (tracer && span ? tracer.resume(span.context, answer) : answer());
  if (!reply.ok && reply.problem.status >= 500) {
    metrics.count(FAILURES, [name, String(reply.problem.status)]);
    span?.fail(String(reply.problem.status));
  }
  span?.end();
  return reply;
}
