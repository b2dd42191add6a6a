/** Asks one remote agent for moves. This module imports the A2A SDK, so index.ts loads it lazily. */
import type { Client } from '@a2a-js/sdk/client';
import { LRUCache } from 'lru-cache';
import { messageOf, timeoutController } from '#kit';
import { keyRemedy } from '../../../models/key.ts';
import { TOO_LONG } from '../faults.ts';
import type { Question, Response } from '../player.ts';
import { clientFor } from './card.ts';
import { Exchange } from './exchange.ts';
import { faultOf, NO_CARD, wasRejectedUnbilled } from './fault.ts';
import type { A2aSettings } from './index.ts';
import { contextIdOf, moveRequest, responseOf } from './messages.ts';
import { fetchFor } from './transport.ts';

const CARD_WITHIN_MS = 10_000;
const KEEP_CARD_FOR_MS = 60_000;
const MAX_CONTEXTS = 2000;
const MAX_CONTEXT_ID_LENGTH = 1000;

export class RemoteAgent {
  readonly #settings: A2aSettings;
  #known: { client: Client; until: number } | null = null;
  /** Maps each of our context ids to the id that the remote agent chose instead, if the agent assigns its own. */
  readonly #contexts = new LRUCache<string, string>({ max: MAX_CONTEXTS });

  constructor(settings: A2aSettings) {
    this.#settings = settings;
  }

  async ask(question: Question): Promise<Response> {
    let client: Client;
    try {
      client = await this.#client(question.signal);
    } catch (error) {
      // Fetching the card failed, so the agent was never asked. That is not its fault, even if its time ran out.
      const failure = this.#failureOf(error);
      return { ...failure, ...(failure.fault === TOO_LONG && { fault: NO_CARD }), isUnbilled: true };
    }
    const { name, version } = await client.getAgentCard();
    return { ...(await this.#askThrough(client, question)), model: `${name} ${version}`.trim() || undefined };
  }

  async #askThrough(client: Client, question: Question): Promise<Response> {
    const { signal } = question;
    const ours = contextIdOf(this.#settings, question);
    const exchange = new Exchange(client, moveRequest(question, this.#contexts.get(ours) ?? ours));
    try {
      const result = await exchange.run(signal);
      const theirs = result.contextId;
      if (theirs && theirs !== ours && theirs.length <= MAX_CONTEXT_ID_LENGTH)
        this.#contexts.set(ours, theirs);
      return responseOf(result);
    } catch (error) {
      // Report no fault after an abort, because the caller knows why it aborted the call.
      if (signal.aborted) return { reply: '' };
      // Fetch the card again next time: the agent may have changed its address or its A2A version.
      this.#known = null;
      return { ...this.#failureOf(error), isUnbilled: !exchange.wasAccepted && wasRejectedUnbilled(error) };
    } finally {
      void exchange.abandon(signal.aborted);
    }
  }

  async #client(signal: AbortSignal): Promise<Client> {
    if (this.#known && Date.now() < this.#known.until) return this.#known.client;
    const fetching = timeoutController(CARD_WITHIN_MS, signal);
    try {
      const client = await clientFor(this.#settings.url, fetchFor(this.#settings), fetching.signal);
      this.#known = { client, until: Date.now() + KEEP_CARD_FOR_MS };
      return client;
    } finally {
      fetching.abort();
    }
  }

  #failureOf(error: unknown): Response {
    const causes = [error, ...(error instanceof Error && error.cause ? [error.cause] : [])];
    const fault = faultOf(error, keyRemedy(this.#settings.key));
    return { reply: '', stderr: causes.map(messageOf).join(': '), fault };
  }
}
