import type { Server as HttpServer, IncomingMessage, ServerResponse } from 'node:http';
import type { FastifyBaseLogger, FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { TournamentView } from '#contracts';
import type { Bus } from '#kit';
import type { GuessLimiter } from './access/guess-limiter.ts';
import type { Sessions } from './access/sessions.ts';
import type { GatewayConfig } from './config.ts';
import type { SharedRateLimiter } from './keys/shared-rate-limiter.ts';
import type { KeyStore } from './keys/store.ts';
import type { MatchReader } from './readers/match-reader.ts';
import type { ReplicaPoller } from './system/replica-poller.ts';

export type Server = FastifyInstance<
  HttpServer,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** The dependencies that every route receives. */
export interface Gateway {
  config: GatewayConfig;
  bus: Bus;
  poller: ReplicaPoller;
  matches: MatchReader;
  /** Throws a 404 for an unknown id. */
  readTournament(id: string): Promise<TournamentView>;
  keys: KeyStore;
  /** The ids of the paid matches whose spending this gateway is watching. */
  watchedMatches: Set<string>;
  rates: SharedRateLimiter;
  guesses: GuessLimiter;
  sessions: Sessions;
  /** Aborts when the gateway is told to stop. */
  signal: AbortSignal;
}
