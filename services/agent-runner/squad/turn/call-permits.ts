import { acquirePermit, childController, onAbort, refusalWhenBusDown } from '#kit';
import { type CallLimit, configIdOf } from '../../moves/agent.ts';
import type { Runner } from '../../runner.ts';

type Host = Pick<Runner, 'bus' | 'slots' | 'stopping'>;

/**
 * What each of a turn's model calls must hold: a place in the model's line, and one of the runner's slots.
 * Matches queue for the same, and so wait for one call, never for a whole turn.
 */
export class CallPermits {
  readonly #host: Host;
  readonly #limit: CallLimit | null;
  readonly #waiting: AbortController;
  readonly #calls = new Map<string, AbortController>();

  constructor(host: Host, limit: CallLimit | null, leaseEnded: AbortSignal) {
    this.#host = host;
    this.#limit = limit;
    this.#waiting = childController(leaseEnded, host.stopping);
  }

  /** False when the lease ends or the runner stops first. Release it in either case. */
  async take(callId: string): Promise<boolean> {
    const { slots } = this.#host;
    const call = childController();
    this.#calls.set(callId, call);
    if (this.#waiting.signal.aborted || !(await this.#waitInLine(call.signal))) return false;
    if (!(await slots.take(this.#waiting.signal))) return false;
    onAbort(call.signal, () => slots.release());
    return true;
  }

  release(callId: string): void {
    this.#calls.get(callId)?.abort();
    this.#calls.delete(callId);
  }

  /** Releases those of calls that were never ended. */
  close(): void {
    this.#waiting.abort();
    for (const callId of this.#calls.keys()) this.release(callId);
  }

  async #waitInLine(leave: AbortSignal): Promise<boolean> {
    if (!this.#limit) return true;
    const { scope, name, calls } = this.#limit;
    const line = { name: configIdOf(scope, name), capacity: (): number => calls };
    return acquirePermit(this.#host.bus, line, { giveUp: this.#waiting.signal, leave }).catch(
      (error: unknown) => (refusalWhenBusDown(error) ? false : Promise.reject(error)),
    );
  }
}
