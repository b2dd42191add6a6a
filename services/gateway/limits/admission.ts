/** Connection and rate limits. They are checked once per request, before its body is read. */
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { overLimit, type Refusal } from '#contracts';
import { hashOf, networkOf, RateLimiter } from '#kit';

import type { Gateway, Server } from '../gateway.ts';
import { ProblemError } from '../http/problems.ts';
import { Connections } from './connections.ts';
import { refuseOnSocket } from './request-parsing.ts';

/** The fraction of AGORA_MAX_CONNECTIONS at which each kind of request is refused. The rest is kept for the operator. */
const CAPACITY = { client: 0.8, operatorsStream: 0.9 };
const HEALTH_CHECKS = ['/healthz', '/readyz'];
const STREAMS = /^\/(api\/events|bot|spectate|a2a\/?|agents\/\*)$|\/stream$/;
const KNOWN_KEYS = { max: 10_000, ttl: 60_000 };
const RETRY_AFTER_MS = 5000;

/** Whether the response may stay open for long: an event stream, a WebSocket or an A2A call. */
export function isStream(request: FastifyRequest): boolean {
  return STREAMS.test(request.routeOptions.url ?? '');
}

/** A caller other than the operator, identified by its key or else by its network address. */
interface Client {
  id: string;
  perMinute: number;
}

export class Admission {
  readonly #gateway: Gateway;
  readonly #connections: Connections;
  readonly #allowances = new RateLimiter();
  readonly #knownKeys = new LRUCache<string, Client>(KNOWN_KEYS);
  readonly #full = overLimit('connections', 'This gateway has too many connections open.', RETRY_AFTER_MS);

  constructor(server: Server, gateway: Gateway) {
    this.#gateway = gateway;
    this.#connections = new Connections(gateway.config.AGORA_MAX_CONNECTIONS, (socket) =>
      // A socket that has had a response is an idle keep-alive connection, so close it without sending an error.
      socket.bytesWritten > 0 ? socket.destroy() : refuseOnSocket(socket, this.#full.problem),
    );
    server.server.on('connection', (socket) => this.#connections.add(socket));
  }

  /** Counts the request against the limits, and throws a ProblemError if one is exceeded. */
  async admit(
    request: FastifyRequest,
    reply: FastifyReply,
    isOperator: boolean,
    keySecret?: string,
  ): Promise<void> {
    const route = request.routeOptions.url ?? '';
    if (HEALTH_CHECKS.includes(route)) return this.#connections.touch(request.raw.socket);
    if (!isOperator) return this.#admitClient(request, reply, keySecret);
    if (isStream(request) && this.#isAbove(CAPACITY.operatorsStream)) throw refuseAndClose(reply, this.#full);
    this.#connections.hold(request.raw.socket, reply.raw, 'operator');
  }

  async #admitClient(request: FastifyRequest, reply: FastifyReply, secret?: string): Promise<void> {
    const { config } = this.#gateway;
    if (this.#isAbove(CAPACITY.client)) throw refuseAndClose(reply, this.#full);
    const key = secret === undefined ? undefined : this.#knownKeys.get(hashOf(secret));
    const { id, perMinute } = key ?? { id: networkOf(request.ip), perMinute: config.AGORA_CLIENT_RATE };
    const who = key ? 'This key' : 'This address';
    const open = this.#connections.openOf(id);
    if (open >= config.AGORA_MAX_OPEN_PER_CLIENT) {
      const detail = `${who} has ${open} requests, streams and sockets open, which is the limit.`;
      throw refuseAndClose(reply, overLimit('client_open', detail, RETRY_AFTER_MS));
    }
    const waitMs = this.#allowances.take(id, { burst: perMinute, everyMs: 60_000 / perMinute });
    if (waitMs > 0) {
      const detail = `${who} may make ${perMinute} requests a minute.`;
      throw new ProblemError(overLimit('client_rate', detail, waitMs).problem);
    }
    this.#connections.hold(request.raw.socket, reply.raw, id);
    if (secret !== undefined && !key) await this.#cacheKey(secret);
  }

  /**
   * Remembers a valid key's rate limit. The request that causes this lookup counts against its address's rate, so
   * made-up keys cannot flood NATS.
   */
  async #cacheKey(secret: string): Promise<void> {
    const { config, keys } = this.#gateway;
    const key = await keys.bySecret(secret).catch(() => null);
    if (!key || key.revoked_at) return;
    const perMinute = config.AGORA_CLIENT_RATE + key.rate_per_minute;
    this.#knownKeys.set(hashOf(secret), { id: key.id, perMinute });
  }

  #isAbove(share: number): boolean {
    return this.#connections.open >= this.#gateway.config.AGORA_MAX_CONNECTIONS * share;
  }
}

function refuseAndClose(reply: FastifyReply, { problem }: Refusal): ProblemError {
  reply.header('connection', 'close');
  return new ProblemError(problem);
}
