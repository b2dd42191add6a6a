import { setMaxListeners } from 'node:events';
import { clearTimeout, setTimeout } from 'node:timers';

/** Shared, since a reason with a stack trace of its own costs more than all the rest of an abort. */
const ABORTED = new DOMException('This operation was aborted', 'AbortError');

class Controller extends AbortController {
  override abort(reason: unknown = ABORTED): void {
    super.abort(reason);
  }
}

/** Waits, and returns early when the signal aborts. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return;
  await new Promise<void>((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, Math.max(0, ms));
    signal?.addEventListener('abort', end);
  });
}

/** The work's outcome, or `otherwise` if it takes longer. The work is not stopped. */
export async function within<Value>(
  ms: number,
  work: Promise<Value>,
  otherwise: NoInfer<Value>,
): Promise<Value> {
  const done = new AbortController();
  try {
    return await Promise.race([work, pause(ms, done.signal).then(() => otherwise)]);
  } finally {
    done.abort();
  }
}

/** Calls back once the signal aborts, at once if it has. The returned function withdraws the callback. */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  if (signal.aborted) callback();
  else signal.addEventListener('abort', callback, { once: true });
  return () => signal.removeEventListener('abort', callback);
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => onAbort(signal, resolve));
}

/**
 * A controller that also aborts with any of its parents. Abort it when the work is done, to let go of
 * them. (AbortSignal.any leaks on long-lived parents under Node 20.)
 */
export function childController(...parents: AbortSignal[]): AbortController {
  const controller = new Controller();
  setMaxListeners(0, controller.signal);
  for (const parent of parents) {
    onAbort(
      controller.signal,
      onAbort(parent, () => controller.abort()),
    );
  }
  return controller;
}

/** Work in progress that a shutdown waits for. */
export class TaskGroup {
  readonly #running = new Set<Promise<void>>();
  readonly #onError: (error: unknown) => void;

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError;
  }

  add(task: Promise<unknown>): void {
    const forget = (): void => void this.#running.delete(tracked);
    const tracked: Promise<void> = task.then(forget, (error: unknown) => {
      forget();
      this.#onError(error);
    });
    this.#running.add(tracked);
  }

  async settled(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
  }
}

/** Runs the work under one name in the order in which it came, whether or not the last piece failed. */
export class KeyedQueue {
  readonly #queues = new Map<string, { last: Promise<unknown>; length: number }>();

  /** How much work under this name is running or waiting. */
  lengthOf(name: string): number {
    return this.#queues.get(name)?.length ?? 0;
  }

  take<Value>(name: string, work: () => Value | Promise<Value>): Promise<Value> {
    const queue = this.#queues.get(name) ?? { last: Promise.resolve(), length: 0 };
    const leave = (): void => {
      if (--queue.length === 0) this.#queues.delete(name);
    };
    const result = queue.last.then(work);
    queue.last = result.then(leave, leave);
    queue.length++;
    this.#queues.set(name, queue);
    return result;
  }
}

/** Shares one call of `read`, and then its answer for `keepMs`. A failure is not kept. */
export function memoizeFor<Value>(keepMs: number, read: () => Promise<Value>): () => Promise<Value> {
  let answer: Promise<Value> | null = null;
  let expiresAt = 0;
  return () => {
    if (answer && performance.now() < expiresAt) return answer;
    expiresAt = Number.POSITIVE_INFINITY;
    answer = read();
    answer.then(
      () => (expiresAt = performance.now() + keepMs),
      () => (expiresAt = 0),
    );
    return answer;
  };
}

/** Does the work at first use, and again only if it failed. */
export function lazily<Value>(work: () => Promise<Value>): () => Promise<Value> {
  return memoizeFor(Number.POSITIVE_INFINITY, work);
}
