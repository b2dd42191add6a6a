import Fastify, { type FastifyBaseLogger, LogController } from 'fastify';
import { serializerCompiler, validatorCompiler, type ZodTypeProvider } from 'fastify-type-provider-zod';
import { guardRoutes } from '../access/guard.ts';
import type { Gateway, Server } from '../gateway.ts';
import { acceptOnlyJson, MAX_BODY_BYTES } from '../http/json-body.ts';
import { sendError } from '../http/problems.ts';
import { requestParsingOptions } from '../limits/request-parsing.ts';
import { watchRequests } from '../telemetry.ts';
import { keyRoutes } from './keys.ts';
import { analysisRoutes } from './matches/analysis.ts';
import { comparisonRoutes } from './matches/comparisons.ts';
import { examRoutes } from './matches/exams.ts';
import { exportRoutes } from './matches/export.ts';
import { gameRoutes } from './matches/game.ts';
import { historyRoutes } from './matches/history.ts';
import { leaderboardRoutes } from './matches/leaderboard.ts';
import { manifestRoutes } from './matches/manifests.ts';
import { reportRoutes } from './matches/report.ts';
import { rosterRoutes } from './matches/roster.ts';
import { tournamentRoutes } from './matches/tournaments.ts';
import { voidRoutes } from './matches/void.ts';
import { sessionRoutes } from './session.ts';
import { squadAgentRoutes } from './squads/agents.ts';
import { mcpRoutes } from './squads/mcp.ts';
import { missionFileRoutes } from './squads/mission-files.ts';
import { missionRoutes } from './squads/missions.ts';
import { taskRoutes } from './squads/tasks.ts';
import { streamRoutes } from './streams.ts';
import { backendRoutes } from './system/backends.ts';
import { dashboardRoutes } from './system/dashboard.ts';
import { deadLetterRoutes } from './system/dead-letters.ts';
import { docsRoutes } from './system/docs.ts';
import { healthRoutes } from './system/health.ts';
import { systemRoutes } from './system/system.ts';

export async function buildServer(gateway: Gateway, log: FastifyBaseLogger): Promise<Server> {
  const server = Fastify({
    loggerInstance: log,
    logController: new LogController({ disableRequestLogging: true }),
    bodyLimit: MAX_BODY_BYTES,
    ...requestParsingOptions(gateway.config.AGORA_RECEIVE_MS),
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
  // Register the docs first, because the OpenAPI document lists only the routes that are added afterwards.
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
    examRoutes,
    comparisonRoutes,
    manifestRoutes,
    leaderboardRoutes,
    voidRoutes,
    exportRoutes,
    reportRoutes,
    missionRoutes,
    missionFileRoutes,
    squadAgentRoutes,
    taskRoutes,
    keyRoutes,
    systemRoutes,
    deadLetterRoutes,
    backendRoutes,
  ]) {
    routes(server, gateway);
  }
  await mcpRoutes(server, gateway);
  await dashboardRoutes(server);
  return server;
}
