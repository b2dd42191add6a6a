/**
 * Makes the SDK's model calls, one at a time. The coordinator allows each call first, and the call is charged to the
 * mission before the SDK sees any of the reply. So no tool runs on half a reply, and Agora, not the SDK, handles the
 * provider's failures.
 */
import { z } from 'zod';
import type { Price, StepNews } from '#contracts';
import { fillsContext } from '../../models/cut-prompt.ts';
import { BROKEN_OFF, contextFilled } from '../../models/failure.ts';
import { HttpError } from '../../models/transport.ts';
import type { AgentTurn, Step } from '../driver/driver.ts';
import { type Stop, stopFor } from '../driver/stop.ts';
import { usageOf } from '../driver/usage.ts';
import { HUNG_UP, stopForHttp, UNREACHABLE } from './failure.ts';
import { sdkPricing } from './prices.ts';
import { chargeableUsage, readReply } from './reply.ts';
import { TOOL_PREFIX } from './tool-server.ts';
import { forward, type SdkRequest, type Upstream } from './upstream.ts';

export interface Relayed {
  status: number;
  contentType: string;
  body: string;
}

/**
 * How many HTTP 400s in a row end the turn. After each the SDK retries without one more optional feature, which some
 * API gateways need.
 */
const MAX_REJECTIONS_IN_A_ROW = 8;

const requestSchema = z.object({
  model: z.string(),
  tools: z.array(z.object({ name: z.string().default('') })).default([]),
});

export class Meter {
  /** Once set, the reason why the turn stops. No further call is made. */
  stop: Stop | null = null;
  /** How the turn ends if the SDK gives up after the latest HTTP 400. Null once a call succeeds. */
  rejection: Stop | null = null;
  /** How many calls the SDK asked for, and how many of them got a reply that is part of the conversation. */
  readonly counts = { asked: 0, answered: 0 };
  readonly #turn: AgentTurn;
  readonly #upstream: Upstream;
  readonly #price: Price | null;
  #last: Promise<unknown> = Promise.resolve();
  /** The step that has begun, and whose call the SDK has not made yet. */
  #nextStep: Step | null = null;
  #rejections = 0;

  constructor(turn: AgentTurn, upstream: Upstream, price: Price | null) {
    this.#turn = turn;
    this.#upstream = upstream;
    this.#price = price;
  }

  /** Makes one call, and returns the response for the SDK. Null when the turn stops here. */
  call(request: SdkRequest, signal: AbortSignal): Promise<Relayed | null> {
    this.counts.asked++;
    return this.#enqueue(async () => (signal.aborted ? null : this.#make(request, signal)));
  }

  /** Begins the step of the SDK's next call, and returns the model's context or new mail. Null if the turn stops. */
  beginStep(news: StepNews): Promise<string | null> {
    return this.#enqueue(async () => {
      if (this.#nextStep) return '';
      this.#nextStep = await this.#turn.beginStep(news);
      return this.#nextStep?.news ?? this.#stopWith({ kind: 'interrupted' });
    });
  }

  /** Waits for the calls under way to be charged, and ends any step that was begun but not used. */
  async close(): Promise<void> {
    await this.#last;
    await this.#nextStep?.end(null);
  }

  #enqueue<Value>(work: () => Promise<Value | null>): Promise<Value | null> {
    const done = this.#last.then(() => (this.stop ? null : work()));
    this.#last = done.catch(() => {});
    return done;
  }

  async #make(request: SdkRequest, signal: AbortSignal): Promise<Relayed | null> {
    const { model, tools } = requestSchema.parse(JSON.parse(request.body));
    const isAside = !tools.some(({ name }) => name.startsWith(TOOL_PREFIX));
    const step = this.#nextStep ?? (await this.#turn.beginStep('none'));
    this.#nextStep = null;
    if (!step) return this.#stopWith({ kind: 'interrupted' });

    const answer = await forward(this.#upstream, request, signal);
    if ('wasSent' in answer) {
      await step.end(answer.wasSent ? 'unknown' : null);
      return this.#stopWith(signal.aborted ? HUNG_UP : answer.wasSent ? stopFor(BROKEN_OFF) : UNREACHABLE);
    }
    const { status, headers, body } = answer;
    const relayed = { status, contentType: headers.get('content-type') ?? 'application/json', body };
    if (status >= 300) {
      await step.end(null);
      const stop = stopForHttp(new HttpError(status, headers, body), this.#upstream.access.variable);
      const mayRetry =
        status === 400 && stop.kind !== 'outage' && ++this.#rejections < MAX_REJECTIONS_IN_A_ROW;
      if (!mayRetry) return this.#stopWith(stop);
      if (!isAside) this.rejection = stop;
      return relayed;
    }

    const reply = readReply(body);
    const used = chargeableUsage(reply, request.body);
    if (used) {
      const usage = usageOf(used.model ?? model, used.tokens, sdkPricing(model, this.#price).costOf(used));
      const said = isAside || !reply.isComplete ? '' : reply.said;
      await step.end({ ...usage, ...(isAside && { isAside }) }, said);
    }
    if (!reply.isComplete) return this.#stopWith(signal.aborted ? HUNG_UP : stopFor(BROKEN_OFF));
    const { window } = this.#upstream;
    if (window && fillsContext(used?.tokens, request.body, window))
      return this.#stopWith(stopFor(contextFilled(window.remedy)));
    this.rejection = null;
    this.#rejections = 0;
    if (!isAside) this.counts.answered++;
    return relayed;
  }

  #stopWith(stop: Stop): null {
    this.stop ??= stop;
    return null;
  }
}
