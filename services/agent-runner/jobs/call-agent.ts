import { randomUUID } from 'node:crypto';
import {
  type Attempt,
  FORFEITS,
  type MoveAnswer,
  type MoveJob,
  playerAt,
  type Reading,
  seatOf,
} from '#contracts';
import { childController } from '#kit';
import type { Agent } from '../agents/agent.ts';
import type { Response } from '../players/player.ts';
import { promptFor } from '../prompt.ts';
import { readReply } from '../reply/read-reply.ts';
import { type Clock, startClock } from './clock.ts';

/** Asks an agent for one move. Its clock starts here, not while the job waited. */
export async function callAgent(agent: Agent, job: MoveJob, signal: AbortSignal): Promise<MoveAnswer> {
  const { moves, faults } = job.state;
  const { timeout_ms } = seatOf(job.state, playerAt(moves.length));
  const isBuiltIn = agent.kind === 'builtin';
  const prompt = isBuiltIn ? null : promptFor(moves, faults);
  const config_id = await agent.identify();
  const call = childController(signal);
  const startedAt = new Date();
  const began = performance.now();
  // A built-in bot is our own code, so any delay is ours.
  const clock = startClock(isBuiltIn ? Number.POSITIVE_INFINITY : timeout_ms, () => call.abort());
  const response = await agent.player
    .ask({ prompt: prompt ?? '', moves, signal: call.signal })
    .finally(() => {
      clock.stop();
      call.abort();
    });
  const attempt: Attempt = {
    id: randomUUID(),
    config_id,
    prompt,
    reply: agent.redact(response.reply),
    stderr: response.stderr ? agent.redact(response.stderr) : null,
    started_at: startedAt.toISOString(),
    latency_ms: Math.round(performance.now() - began),
    model: response.model ?? null,
    tokens: response.tokens ?? null,
    cost_usd: response.costUsd ?? null,
  };
  return { job, attempt, reading: signal.aborted ? null : readingOf(response, clock, timeout_ms) };
}

/** Null when the failure may be ours, so that the agent is asked again with nothing held against it. */
function readingOf({ reply, fault }: Response, clock: Clock, timeoutMs: number): Reading | null {
  if (!fault && !clock.hasExpired) return readReply(reply);
  if (clock.hasStalled) return null;
  const isProvidersFault = fault !== undefined && !FORFEITS[fault.kind].rated;
  if (fault && (isProvidersFault || !clock.hasExpired)) return { fault };
  return { fault: { kind: 'timeout', message: `No answer within ${timeoutMs / 1000} s.` } };
}
