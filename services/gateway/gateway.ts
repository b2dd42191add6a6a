import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Bus } from '#kit';
import type { GuessLimiter } from './access/guess-limiter.ts';
import type { Sessions } from './access/sessions.ts';
import type { GatewayConfig } from './config.ts';
import type { Ledger } from './keys/ledger.ts';
import type { SharedRateLimiter } from './keys/shared-rate-limiter.ts';
import type { KeyStore } from './keys/store.ts';
import type { MatchReader } from './readers/match-reader.ts';
import type { TournamentReader } from './readers/tournament-reader.ts';
import type { ReplicaPoller } from './system/replica-poller.ts';

export type Server = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** What routes are given. */
export interface Gateway {
  config: GatewayConfig;
  bus: Bus;
  poller: ReplicaPoller;
  matches: MatchReader;
  tournaments: TournamentReader;
  keys: KeyStore;
  ledger: Ledger;
  rates: SharedRateLimiter;
  guesses: GuessLimiter;
  sessions: Sessions;
  /** Aborts when the gateway is told to stop. */
  signal: AbortSignal;
}
