import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Bus } from '#kit';
import type { Guesses } from './access/guess-limiter.ts';
import type { Sessions } from './access/sessions.ts';
import type { GatewayConfig } from './config.ts';
import type { Ledger } from './keys/ledger.ts';
import type { Rates } from './keys/shared-rate-limiter.ts';
import type { KeyStore } from './keys/store.ts';
import type { MatchReader } from './readers/match-reader.ts';
import type { Census } from './system/replica-poller.ts';
import type { TournamentReader } from './readers/tournament-reader.ts';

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
  census: Census;
  matches: MatchReader;
  tournaments: TournamentReader;
  keys: KeyStore;
  ledger: Ledger;
  rates: Rates;
  guesses: Guesses;
  sessions: Sessions;
  /** Aborts when the gateway is told to stop. */
  signal: AbortSignal;
}
