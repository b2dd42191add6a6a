/** An API client that picks either gateway, and retries until it gets an answer. */

import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { ApiClient, ApiError, hasStatus, isTransientApiError } from '#contracts';
import { pause } from '#kit';
import type { Journal } from '../journal.ts';
import type { Random } from '../random.ts';

const RETRY_AFTER_MS = 400;
const CONFLICT = 409;

export class Gateways extends ApiClient {
  readonly #clients: ApiClient[];
  readonly #journal: Journal;
  readonly #random: Random;
  readonly #signal: AbortSignal;

  constructor(urls: readonly string[], journal: Journal, random: Random, signal: AbortSignal) {
    super(urls.join(' or '));
    this.#clients = urls.map((url) => new ApiClient(url));
    this.#journal = journal;
    this.#random = random;
    this.#signal = signal;
  }

  any(): ApiClient {
    return this.#random.pick(this.#clients);
  }

  /** Retries the request. Rejects on a permanent refusal, or when the run is aborted. */
  async persist<Answer>(what: string, request: (api: ApiClient) => Promise<Answer>): Promise<Answer> {
    for (; ; await pause(RETRY_AFTER_MS, this.#signal)) {
      this.#signal.throwIfAborted();
      try {
        return await request(this.any());
      } catch (error) {
        this.#remarkOn(what, error);
        // A gateway that dies halfway through a body has already sent the status 200.
        if (!(error instanceof ApiError && (isTransientApiError(error) || error.status === 200))) throw error;
      }
    }
  }

  /** Sends a create request twice with one idempotency key, as a client that lost the first answer would. */
  async createTwice<Body>(path: string, body: object, schema: z.ZodType<Body>): Promise<[Body, Body]> {
    const key = { 'idempotency-key': randomUUID() };
    const send = (): Promise<Body> => this.persist(path, (api) => api.post(path, body, schema, key));
    return [await send(), await send()];
  }

  /** Posts a command, with retries. Returns null on a 409, which an earlier try of the same command may have caused. */
  command<Body>(path: string, body: object, schema: z.ZodType<Body>): Promise<Body | null> {
    return this.persist(path, (api) => api.post(path, body, schema)).catch((error: unknown) => {
      if (hasStatus(error, CONFLICT)) return null;
      throw error;
    });
  }

  override openStream(path: string, lastEventId: string | undefined, signal: AbortSignal): Promise<Response> {
    const opening = this.any().openStream(path, lastEventId, signal);
    opening.catch((error: unknown) => this.#remarkOn(path, error));
    return opening;
  }

  #remarkOn(what: string, error: unknown): void {
    if (error instanceof ApiError && error.status === 500)
      this.#journal.remarks.push(`${what} answered 500: ${error.message}`);
  }
}
