import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';

/** One shared abort reason, because capturing a new stack trace is the slowest part of an abort. */
const ABORTED = new DOMException('This operation was aborted', 'AbortError');

class Controller extends AbortController {
  override abort(reason: unknown = ABORTED): void {
    super.abort(reason);
  }
}

/** Waits, and returns early when the signal aborts. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await sleep(Math.max(0, ms), undefined, { signal }).catch(() => {});
}

/** Returns the work's result, or `otherwise` after `ms`. The work is not cancelled. */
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

/** Waits for the work for at most a second, and ignores its result or failure. */
export async function waitBriefly(work: Promise<unknown>): Promise<void> {
  await within<unknown>(1000, Promise.allSettled([work]), null);
}

/** Calls back when the signal aborts, or now if it already has. The returned function removes the callback. */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  if (signal.aborted) callback();
  else signal.addEventListener('abort', callback, { once: true });
  return () => signal.removeEventListener('abort', callback);
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => onAbort(signal, resolve));
}

/**
 * A controller that also aborts when any parent does. Abort it when the work is done, which removes its listeners from
 * the parents. (`AbortSignal.any` leaks on long-lived parents under Node 20.)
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

/** A `childController` that also aborts after `ms`. Aborting it clears the timer. */
export function timeoutController(ms: number, ...parents: AbortSignal[]): AbortController {
  const controller = childController(...parents);
  const timer = setTimeout(() => controller.abort(), ms);
  onAbort(controller.signal, () => clearTimeout(timer));
  return controller;
}

/** Tracks running tasks, so that a shutdown can wait for them. */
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

/** Runs tasks with the same name one at a time, in order of arrival. A failed task does not stop the next. */
export class KeyedQueue {
  readonly #queues = new Map<string, { last: Promise<unknown>; length: number }>();

  /** How many tasks with this name are running or waiting. */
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

/** Concurrent callers share one call of `read`. A result is cached for `keepMs` (0 for ever), and a failure is not. */
export function memoizeFor<Value>(keepMs: number, read: () => Promise<Value>): () => Promise<Value> {
  // The cache cannot hold `undefined`, so the value is boxed.
  const fetchMethod = async (): Promise<{ value: Value }> => ({ value: await read() });
  const cache = new LRUCache({ max: 1, ttl: keepMs, ttlResolution: 0, fetchMethod });
  return async () => (await cache.forceFetch('result')).value;
}

/** Runs the work on first use and caches its result. After a failure, the next use runs the work again. */
export function lazily<Value>(work: () => Promise<Value>): () => Promise<Value> {
  return memoizeFor(0, work);
}
