import Fastify, { type FastifyBaseLogger, LogController } from 'fastify';
import { serializerCompiler, validatorCompiler, type ZodTypeProvider } from 'fastify-type-provider-zod';
import { guardRoutes } from '../access/guard.ts';
import type { Gateway, Server } from '../gateway.ts';
import { acceptOnlyJson, MAX_BODY_BYTES } from '../json-body.ts';
import { receivingOptions } from '../limits/receiving.ts';
import { sendError } from '../problems.ts';
import { watchRequests } from '../telemetry.ts';
import { analysisRoutes } from './analysis.ts';
import { backendRoutes } from './backends.ts';
import { dashboardRoutes } from './dashboard.ts';
import { docsRoutes } from './docs.ts';
import { exportRoutes } from './export.ts';
import { gameRoutes } from './game.ts';
import { healthRoutes } from './health.ts';
import { historyRoutes } from './history.ts';
import { keyRoutes } from './keys.ts';
import { leaderboardRoutes } from './leaderboard.ts';
import { mcpRoutes } from './mcp.ts';
import { missionFileRoutes } from './mission-files.ts';
import { missionRoutes } from './missions.ts';
import { rosterRoutes } from './roster.ts';
import { sessionRoutes } from './session.ts';
import { setAsideRoutes } from './set-aside.ts';
import { squadAgentRoutes } from './squad-agents.ts';
import { streamRoutes } from './streams.ts';
import { systemRoutes } from './system.ts';
import { taskRoutes } from './tasks.ts';
import { tournamentRoutes } from './tournaments.ts';
import { voidRoutes } from './void.ts';

export async function buildServer(gateway: Gateway, log: FastifyBaseLogger): Promise<Server> {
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
    voidRoutes,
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
