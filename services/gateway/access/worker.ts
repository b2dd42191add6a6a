import { agentTokenSchema, IDENTIFY_WORKER, type Lease, type SquadAgent } from '#contracts';
import { ask, type Bus } from '#kit';
import { httpError, valueOrThrow } from '../http/problems.ts';

/** An outside program that works as an agent in a squad. */
export interface Worker {
  lease: Lease;
  agent: SquadAgent;
}

export const HOW_TO_JOIN =
  'To get a worker\'s token, have the operator POST {"type": "specialist"} to /api/squad/agents, and send the answer\'s agentToken as "Authorization: Bearer <agentToken>". `agora mcp` does both for a stdio client.';

/** Looks up the worker with this token, which also renews the worker's lease. */
export async function identifyWorker(bus: Bus, token: string): Promise<Worker> {
  const unknown = httpError(401, `That is not a worker's token. ${HOW_TO_JOIN}`);
  if (!agentTokenSchema.safeParse(token).success) throw unknown;
  const worker = await ask(bus, IDENTIFY_WORKER, { token });
  if (!worker.ok && worker.problem.status === 401) throw unknown;
  return valueOrThrow(worker);
}
