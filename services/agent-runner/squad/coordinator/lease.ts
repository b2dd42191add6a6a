import { type Lease, leaseKey, RENEW_LEASE, type RequestSpec, type Result, type TurnGrant } from '#contracts';
import { ask, type Bus, childController, hold, onAbort, retry, type TraceContext } from '#kit';

const RENEWALS_PER_LEASE = 4;
/** The timeout of a request's first attempt, as a dead coordinator never answers. A slow attempt doubles it. */
const FIRST_TIMEOUT_MS = 4000;
/** How long a runner retries a request while the coordinator is unavailable. */
const MAX_REQUEST_AGE_MS = 24 * 3_600_000;

type WithoutLease<Input> = Omit<Input, 'lease'>;

export class LeaseEndedError extends Error {
  override name = 'LeaseEndedError';
  override message = "The agent's lease has ended";
}

/** A lease that this runner holds and renews until `release`, with the requests that are sent under it. */
export class HeldLease {
  readonly bus: Bus;
  readonly lease: Lease;
  /** Aborts when the lease has ended or the runner's drain time is over. */
  readonly signal: AbortSignal;
  /** The turn's tracing span, which is the parent of the spans of its requests and calls. */
  readonly trace: TraceContext | undefined;
  readonly #ended: AbortController;
  readonly #drained: AbortSignal;

  constructor(bus: Bus, { lease, leaseMs }: Pick<TurnGrant, 'lease' | 'leaseMs'>, drained: AbortSignal) {
    this.bus = bus;
    this.lease = lease;
    this.#drained = drained;
    this.trace = bus.tracer?.current();
    this.#ended = childController(drained);
    this.signal = this.#ended.signal;
    hold(bus, leaseKey(lease), this.signal);
    const timer = setInterval(() => void this.renew(), leaseMs / RENEWALS_PER_LEASE);
    onAbort(this.signal, () => clearInterval(timer));
  }

  /**
   * Sends a request to the coordinator under this lease, and retries while the coordinator, MongoDB or NATS is
   * unavailable. Throws `LeaseEndedError` as soon as the lease has ended.
   */
  async request<Input extends { lease: Lease }, Output>(
    spec: RequestSpec<Input, Output>,
    input: WithoutLease<Input>,
  ): Promise<Result<Output>> {
    if (this.signal.aborted) throw new LeaseEndedError();
    const reply = await new Promise<Result<Output>>((resolve, reject) => {
      const unlisten = onAbort(this.signal, () => reject(new LeaseEndedError()));
      this.#send(spec, input, this.signal).then(resolve, reject).finally(unlisten);
    });
    if (reply.ok || reply.problem.status !== 409) return reply;
    this.release();
    throw new LeaseEndedError();
  }

  /** Like `request`, but throws on a refusal. For requests that only a bug could get refused. */
  async demand<Input extends { lease: Lease }, Output>(
    spec: RequestSpec<Input, Output>,
    input: WithoutLease<Input>,
  ): Promise<Output> {
    const reply = await this.request(spec, input);
    if (!reply.ok) throw new Error(`The coordinator refused "${spec.name}": ${reply.problem.detail}`);
    return reply.value;
  }

  /**
   * Sends a request that must arrive even after the lease has ended, such as a call's cost. It is retried until a
   * stopping runner's drain time is over.
   */
  async deliver<Input extends { lease: Lease }>(
    spec: RequestSpec<Input, null>,
    input: WithoutLease<Input>,
  ): Promise<void> {
    const reply = await this.#send(spec, input, this.#drained);
    if (reply.ok) return;
    // A 404 (the mission was deleted) or a 409 (the lease has ended) leaves nothing to deliver to.
    if (![404, 409].includes(reply.problem.status))
      throw new Error(`"${spec.name}" was lost: ${reply.problem.detail}`);
    this.release();
  }

  /** Tries once to renew the lease. A failure is ignored, because the timer tries again. */
  async renew(): Promise<void> {
    const reply = await ask(this.bus, RENEW_LEASE, { lease: this.lease }).catch(() => null);
    if (reply?.ok === false && reply.problem.status === 409) this.release();
  }

  /** Stops renewing, and aborts `signal`. */
  release(): void {
    this.#ended.abort();
  }

  #send<Input extends { lease: Lease }, Output>(
    spec: RequestSpec<Input, Output>,
    input: WithoutLease<Input>,
    giveUp: AbortSignal,
  ): Promise<Result<Output>> {
    const { tracer } = this.bus;
    let waitMs = FIRST_TIMEOUT_MS;
    return retry(MAX_REQUEST_AGE_MS, giveUp, async (isRepeat) => {
      const leased = { ...input, lease: this.lease, ...(isRepeat && { isRepeat }) } as Input;
      const timeoutMs = Math.min(waitMs, spec.timeoutMs ?? waitMs);
      const askedAt = Date.now();
      const send = (): Promise<Result<Output>> => ask(this.bus, { ...spec, timeoutMs }, leased);
      // A request that the Agent SDK triggers has no active span, so it is traced under the turn's.
      const reply = await (tracer?.resume(tracer.current() ?? this.trace, send) ?? send());
      if (Date.now() - askedAt > timeoutMs / 2) waitMs = timeoutMs * 2;
      return reply;
    });
  }
}
