/**
 * The requests that a runner makes of the service that issued a job: `answer` delivers the agent's answer, and
 * `mayCall` checks the job's budget.
 */
import { memoize } from 'es-toolkit';
import { z } from 'zod';
import { answerRequest, LOGS, type MoveJob, mayCallRequest, type ServiceName } from '#contracts';
import { ask, type Bus, EventLog, errorOf } from '#kit';

export const requestsOf = memoize((issuer: ServiceName) => ({
  answer: answerRequest(issuer, z.unknown()),
  mayCall: mayCallRequest(issuer, z.unknown()),
}));

export async function isWithinBudget(bus: Bus, { issuer, budget }: MoveJob): Promise<boolean> {
  if (budget === undefined) return true;
  const reply = await ask(bus, requestsOf(issuer).mayCall, budget);
  if (!reply.ok) throw errorOf(reply.problem);
  return reply.value;
}

export async function isStillWanted(bus: Bus, { wanted_while_last: event }: MoveJob): Promise<boolean> {
  const last = await logNamed(bus, event.stream).last(event.id);
  return (last?.seq ?? 0) === event.seq;
}

export function abortWhenUnwanted(bus: Bus, job: MoveJob, call: AbortController): void {
  const { stream, id, seq } = job.wanted_while_last;
  void logNamed(bus, stream).listen(id, call.signal, {
    onEvent: (stored) => stored.seq > seq && call.abort(),
    // Check again each time listening starts, as events stored earlier, or while reconnecting, are not delivered.
    onListening: async () => {
      if (!(await isStillWanted(bus, job))) call.abort();
    },
  });
}

function logNamed(bus: Bus, name: string): EventLog<unknown> {
  const spec = LOGS.find(({ stream }) => stream === name);
  if (!spec) throw new Error(`The job names an unknown event log, ${name}.`);
  return new EventLog(bus, spec);
}
