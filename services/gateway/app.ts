import { type App, ConfigError, messageOf, type Service } from '#kit';
import { answerForCallers } from './access/callers.ts';
import { GuessLimiter } from './access/guess-limiter.ts';
import { Sessions } from './access/sessions.ts';
import { closeOnAbort } from './close.ts';
import { type GatewayConfig, gatewayConfigSchema } from './config.ts';
import { Ledger } from './keys/ledger.ts';
import { SharedRateLimiter } from './keys/shared-rate-limiter.ts';
import { KeyStore } from './keys/store.ts';
import { sweepKeys } from './keys/sweep.ts';
import { MatchReader } from './readers/match-reader.ts';
import { TournamentReader } from './readers/tournament-reader.ts';
import { buildServer } from './routes/server.ts';
import { ReplicaPoller } from './system/replica-poller.ts';

export const gateway: Service<GatewayConfig> = {
  name: 'gateway',
  configSchema: gatewayConfigSchema,
  async assemble({ config, bus, log, reporter, signal, run }): Promise<App> {
    const matches = new MatchReader(bus, config.AGORA_SERVICES.includes('history'));
    const tournaments = new TournamentReader(bus, config.AGORA_SERVICES.includes('history'));
    const keys = new KeyStore(bus);
    const ledger = new Ledger(bus, matches, keys);
    const access = {
      keys,
      ledger,
      rates: new SharedRateLimiter(bus),
      guesses: new GuessLimiter(),
      sessions: new Sessions(bus),
    };
    const poller = new ReplicaPoller(bus, reporter, config.AGORA_SERVICES);
    const parts = { config, bus, poller, matches, tournaments, ...access, signal };
    const server = await buildServer(parts, log);
    const { AGORA_HOST: host, AGORA_PORT: port } = config;
    await server.listen({ host, port }).catch((error: unknown) => {
      throw new ConfigError(
        `Cannot listen on ${host}:${port} (${messageOf(error)}). Change AGORA_PORT or AGORA_HOST.`,
      );
    });
    run(closeOnAbort(server, signal));
    run(answerForCallers(server, parts));
    run(access.sessions.run(signal));
    run(poller.run(signal));
    run(sweepKeys(parts));
    return {};
  },
};
