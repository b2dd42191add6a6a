import { type App, ConfigError, messageOf, type Service } from '#kit';
import { GuessLimiter } from './access/guess-limiter.ts';
import { Sessions } from './access/sessions.ts';
import { closeOnAbort } from './close.ts';
import { type GatewayConfig, gatewayConfigSchema } from './config.ts';
import type { Gateway } from './gateway.ts';
import { SharedRateLimiter } from './keys/shared-rate-limiter.ts';
import { KeyStore } from './keys/store.ts';
import { sweepKeys } from './keys/sweep.ts';
import { MatchReader } from './readers/match-reader.ts';
import { readTournament } from './readers/tournament-reader.ts';
import { serveInternalRequests } from './routes/internal.ts';
import { buildServer } from './routes/server.ts';
import { ReplicaPoller } from './system/replica-poller.ts';

export const gateway: Service<GatewayConfig> = {
  name: 'gateway',
  configSchema: gatewayConfigSchema,
  async assemble({ config, bus, log, reporter, signal, run }): Promise<App> {
    const hasHistory = config.AGORA_SERVICES.includes('history');
    const parts: Gateway = {
      config,
      bus,
      signal,
      matches: new MatchReader(bus, hasHistory),
      keys: new KeyStore(bus),
      readTournament: (id) => readTournament(bus, hasHistory, id),
      watchedMatches: new Set(),
      rates: new SharedRateLimiter(bus),
      guesses: new GuessLimiter(),
      sessions: new Sessions(bus),
      poller: new ReplicaPoller(bus, reporter, config.AGORA_SERVICES),
    };
    const server = await buildServer(parts, log);
    const { AGORA_HOST: host, AGORA_PORT: port } = config;
    await server.listen({ host, port }).catch((error: unknown) => {
      throw new ConfigError(
        `Cannot listen on ${host}:${port} (${messageOf(error)}). Change AGORA_PORT or AGORA_HOST.`,
      );
    });
    run(closeOnAbort(server, signal));
    run(serveInternalRequests(server, parts));
    run(parts.sessions.run(signal));
    run(parts.poller.run(signal));
    run(sweepKeys(parts));
    return {};
  },
};
