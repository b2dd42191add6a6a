import { ErrorCode, headers, type Msg, NatsError, nuid } from 'nats';
import { z } from 'zod';
import { overLimit, problemSchema, type Refusal, type RequestSpec, type Result, refuse } from '#contracts';
import { aborted, childController, onAbort, TaskGroup, waitBriefly } from '../async/async.ts';
import { metric } from '../telemetry/metrics.ts';
import { type Bus, BusDownError } from './bus.ts';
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

/** The subject on which a caller cancels a request, by its id. Every replica subscribes to it. */
function abandonSubjectOf(spec: RequestSpec<unknown, unknown>): string {
  return `${subjectOf(spec)}.abandon`;
}

/** A 503 refusal if the error means that NATS is down, or else null. */
export function refusalWhenBusDown(error: unknown): Refusal | null {
  const down = error instanceof BusDownError || isUnavailable(error);
  return down ? refuse(503, 'NATS is not reachable. Try again shortly.') : null;
}

/**
 * Sends a request to any replica of a service. If none answers, the result is a 503 that names the service. When the
 * signal aborts, the service is told to cancel the work and reply at once.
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
    // JSON.parse accepts far deeper nesting than JSON.stringify can write.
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
 * Handles requests until the signal aborts, then finishes those in progress. The signal that is passed to the handler
 * aborts when the caller cancels the request or the connection is lost.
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
        // An outside program can point a push consumer at this subject. Its messages are empty or have another subject.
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
    if (!nats.isClosed()) await waitBriefly(requests.drain());
  });
  await answers.settled();
}

/** Turns an error into a 500, or a 503 for an outage. Callers retry a 503 quickly, so outages are logged sparingly. */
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

/** Runs `answer`, counts a 5xx reply in the metrics, and adds a span only if the request is part of a trace. */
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
