import Fastify, { type FastifyBaseLogger, LogController } from 'fastify';
import { serializerCompiler, validatorCompiler, type ZodTypeProvider } from 'fastify-type-provider-zod';
import { type App, ConfigError, messageOf, type Service } from '#kit';
import { answerForCallers } from './access/callers.ts';
import { guardRoutes } from './access/guard.ts';
import { Guesses } from './access/guesses.ts';
import { closeOnAbort } from './close.ts';
import { type GatewayConfig, gatewayConfigSchema } from './config.ts';
import type { Gateway, Server } from './gateway.ts';
import { acceptOnlyJson, MAX_BODY_BYTES } from './json-body.ts';
import { Ledger } from './keys/ledger.ts';
import { Rates } from './keys/rates.ts';
import { KeyStore } from './keys/store.ts';
import { sweepKeys } from './keys/sweep.ts';
import { receivingOptions } from './limits/receiving.ts';
import { MatchReader } from './match-reader.ts';
import { sendError } from './problems.ts';
import { analysisRoutes } from './routes/analysis.ts';
import { backendRoutes } from './routes/backends.ts';
import { dashboardRoutes } from './routes/dashboard.ts';
import { docsRoutes } from './routes/docs.ts';
import { exportRoutes } from './routes/export.ts';
import { gameRoutes } from './routes/game.ts';
import { healthRoutes } from './routes/health.ts';
import { historyRoutes } from './routes/history.ts';
import { keyRoutes } from './routes/keys.ts';
import { leaderboardRoutes } from './routes/leaderboard.ts';
import { mcpRoutes } from './routes/mcp.ts';
import { missionFileRoutes } from './routes/mission-files.ts';
import { missionRoutes } from './routes/missions.ts';
import { rosterRoutes } from './routes/roster.ts';
import { sessionRoutes } from './routes/session.ts';
import { setAsideRoutes } from './routes/set-aside.ts';
import { squadAgentRoutes } from './routes/squad-agents.ts';
import { streamRoutes } from './routes/streams.ts';
import { systemRoutes } from './routes/system.ts';
import { taskRoutes } from './routes/tasks.ts';
import { tournamentRoutes } from './routes/tournaments.ts';
import { Census } from './system/census.ts';
import { watchRequests } from './telemetry.ts';
import { TournamentReader } from './tournament-reader.ts';

export const gateway: Service<GatewayConfig> = {
  name: 'gateway',
  configSchema: gatewayConfigSchema,
  async assemble({ config, bus, log, reporter, signal, run }): Promise<App> {
    const matches = new MatchReader(bus, config.AGORA_SERVICES.includes('history'));
    const tournaments = new TournamentReader(bus, config.AGORA_SERVICES.includes('history'));
    const keys = new KeyStore(bus);
    const ledger = new Ledger(bus, matches, keys);
    const access = { keys, ledger, rates: new Rates(bus), guesses: new Guesses() };
    const census = new Census(bus, reporter, config.AGORA_SERVICES);
    const parts = { config, bus, census, matches, tournaments, ...access, signal };
    const server = await buildServer(parts, log);
    const { AGORA_HOST: host, AGORA_PORT: port } = config;
    await server.listen({ host, port }).catch((error: unknown) => {
      throw new ConfigError(
        `Cannot listen on ${host}:${port} (${messageOf(error)}). Change AGORA_PORT or AGORA_HOST.`,
      );
    });
    run(closeOnAbort(server, signal));
    run(answerForCallers(server, parts));
    run(census.run(signal));
    run(sweepKeys(parts));
    return {};
  },
};

async function buildServer(gateway: Gateway, log: FastifyBaseLogger): Promise<Server> {
  const server = Fastify({
    loggerInstance: log,
    logController: new LogController({ disableRequestLogging: true }),
    bodyLimit: MAX_BODY_BYTES,
    ...receivingOptions(gateway.config.AGORA_RECEIVE_MS),
    trustProxy: gateway.config.AGORA_TRUST_PROXY,
    frameworkErrors: sendError,
    return503OnClosing: false,
  }).withTypeProvider<ZodTypeProvider>();
  server
    .setValidatorCompiler(validatorCompiler)
    .setSerializerCompiler(serializerCompiler)
    .setErrorHandler(sendError);
  acceptOnlyJson(server);
  watchRequests(server, gateway.bus);
  await guardRoutes(server, gateway);
  // First, because the API's description is gathered from the routes that follow.
  await docsRoutes(server);
  for (const routes of [
    healthRoutes,
    sessionRoutes,
    rosterRoutes,
    gameRoutes,
    streamRoutes,
    historyRoutes,
    analysisRoutes,
    tournamentRoutes,
    leaderboardRoutes,
    exportRoutes,
    missionRoutes,
    missionFileRoutes,
    squadAgentRoutes,
    taskRoutes,
    keyRoutes,
    systemRoutes,
    setAsideRoutes,
    backendRoutes,
  ]) {
    routes(server, gateway);
  }
  await mcpRoutes(server, gateway);
  await dashboardRoutes(server);
  return server;
}
