import type { FastifyRequest } from 'fastify';
import {
  AGENT_TOKEN_PREFIX,
  agentTokenSchema,
  IDENTIFY_WORKER,
  type Lease,
  problem,
  type SquadAgent,
} from '#contracts';
import { ask, type Bus } from '#kit';
import { ProblemError, valueOrThrow } from '../http/problems.ts';

/** An outside worker of a squad. */
export interface Worker {
  lease: Lease;
  agent: SquadAgent;
}

export const HOW_TO_JOIN =
  'To get a worker\'s token, have the operator POST {"type": "specialist"} to /api/squad/agents, and send the answer\'s agentToken as "Authorization: Bearer <agentToken>". `agora mcp` does both for a stdio client.';

/** As lenient as any service behind the gateway, so that no token reaches one uncounted. */
export function bearerOf(request: FastifyRequest): string | undefined {
  return /^Bearer\s+(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
}

export function workerTokenOf(request: FastifyRequest): string | undefined {
  const bearer = bearerOf(request)?.trim();
  return bearer?.startsWith(AGENT_TOKEN_PREFIX) ? bearer : undefined;
}

/** Also renews the worker's lease. */
export async function identifyWorker(bus: Bus, token: string): Promise<Worker> {
  const unknown = new ProblemError(problem(401, `That is not a worker's token. ${HOW_TO_JOIN}`));
  if (!agentTokenSchema.safeParse(token).success) throw unknown;
  const worker = await ask(bus, IDENTIFY_WORKER, { token });
  if (!worker.ok && worker.problem.status === 401) throw unknown;
  return valueOrThrow(worker);
}
