import { ErrorCode, type Msg, NatsError } from 'nats';
import { z } from 'zod';
import { problemSchema, type Refusal, type RequestSpec, type Result, refuse } from '#contracts';
import { aborted, Tasks } from './async.ts';
import { type Bus, BusDownError, confirmed } from './bus.ts';

const REQUEST_TIMEOUT_MS = 5000;

const replySchema = z.discriminatedUnion('ok', [
  z.object({ ok: z.literal(true), value: z.unknown() }),
  z.object({ ok: z.literal(false), problem: problemSchema }),
]);

function subjectOf({ service, name }: RequestSpec<unknown, unknown>): string {
  return `agora.private.v1.request.${service}.${name}`;
}

/** The refusal for an error that means "NATS is away", or null for any other. */
export function refusalWhenBusDown(error: unknown): Refusal | null {
  const down = error instanceof BusDownError || (error instanceof NatsError && !error.api_error);
  return down ? refuse(503, 'NATS is not reachable. Try again shortly.') : null;
}

/** Asks any replica of a service. One that is away or silent gives a 503 that names it. */
export async function ask<Input, Output>(
  bus: Bus,
  spec: RequestSpec<Input, Output>,
  input: Input,
  timeoutMs: number = REQUEST_TIMEOUT_MS,
): Promise<Result<Output>> {
  let message: Msg;
  try {
    message = await bus.link.nats.request(subjectOf(spec), JSON.stringify(input), { timeout: timeoutMs });
  } catch (error) {
    const code = error instanceof NatsError && bus.connected ? error.code : null;
    if (code === ErrorCode.NoResponders) return refuse(503, `The ${spec.service} service is not running.`);
    if (code === ErrorCode.Timeout) return refuse(503, `The ${spec.service} service did not answer in time.`);
    return refusalWhenBusDown(error) ?? Promise.reject(error);
  }
  const reply = replySchema.parse(message.json());
  return reply.ok ? { ok: true, value: spec.output.parse(reply.value) } : reply;
}

/** Answers a request until the signal aborts, then finishes the answers that it has begun. */
export async function respond<Input, Output>(
  bus: Bus,
  spec: RequestSpec<Input, Output>,
  signal: AbortSignal,
  handler: (input: Input) => Promise<Result<Output>>,
): Promise<void> {
  const replyTo = async (message: Msg): Promise<Result<Output>> => {
    try {
      const input = spec.input.safeParse(message.json());
      return input.success ? await handler(input.data) : refuse(400, z.prettifyError(input.error));
    } catch (error) {
      const refusal = refusalWhenBusDown(error);
      if (!refusal) bus.log.error({ err: error }, `Could not answer "${spec.name}"`);
      return refusal ?? refuse(500, `The ${spec.service} service failed. Its log has the cause.`);
    }
  };
  const answers = new Tasks((error) => bus.log.debug({ err: error }, 'An answer was not delivered'));
  await bus.keep(`Answering "${spec.name}"`, signal, async ({ nats }, linked) => {
    const subscription = nats.subscribe(subjectOf(spec), {
      queue: spec.service,
      callback: (error, message) => {
        // What an outside push consumer aims here is empty or keeps its own subject, and is no request.
        if (error || message.subject !== subjectOf(spec) || message.data.length === 0) return;
        answers.add(replyTo(message).then((reply) => message.respond(JSON.stringify(reply))));
      },
    });
    await aborted(linked);
    if (!nats.isClosed()) await confirmed(subscription.drain());
  });
  await answers.settled();
}
