import { randomUUID } from 'node:crypto';
import {
  type Attempt,
  type Fault,
  FORFEITS,
  type MoveAnswer,
  type MoveJob,
  type Moves,
  playerAt,
  type Reading,
  seatOf,
} from '#contracts';
import { childController } from '#kit';
import type { Agent } from './agent.ts';
import { type Clock, startClock } from './clock.ts';
import { costOfCall } from './cost.ts';
import { outputOf } from './output.ts';
import type { Question, Response } from './players/player.ts';
import { DEFAULT_TEMPLATE, promptFor } from './prompt.ts';
import { dropQuotations } from './reply/quotations.ts';
import { READER_VERSION, readAnswer } from './reply/read-reply.ts';

/** A socket seldom outlives a sleep, and nothing says that it died. An answer that did arrive needs only this long. */
const API_GRACE_AFTER_SLEEP_MS = 5000;
const NO_CLOCK: Clock = { hasExpired: false, hasStalled: false, stop: () => {} };

export interface Turn {
  moves: Moves;
  faults: readonly Fault[];
  timeoutMs: number;
  matchId?: string;
}

export async function callAgent(agent: Agent, job: MoveJob, signal: AbortSignal): Promise<MoveAnswer> {
  const { moves, faults, match_id: matchId } = job.state;
  const timeoutMs = seatOf(job.state, playerAt(moves.length)).timeout_ms;
  return { job, ...(await askForMove(agent, { moves, faults, timeoutMs, matchId }, signal)) };
}

/** Asks an agent for one move. Its clock starts here, not while the job waited. */
export async function askForMove(
  agent: Agent,
  { moves, faults, timeoutMs, matchId }: Turn,
  signal: AbortSignal,
): Promise<Omit<MoveAnswer, 'job'>> {
  const prompt = agent.template === null ? null : promptFor(agent.template, moves, faults);
  const { config_id } = await agent.identify();
  await agent.player.prepare?.(signal);
  const startedAt = new Date();
  const began = performance.now();
  const question = { prompt: prompt ?? '', moves, matchId, signal };
  // A built-in bot is our own code, so any delay is ours.
  const { response, clock } =
    agent.kind === 'builtin'
      ? { response: await agent.player.ask(question), clock: NO_CLOCK }
      : await askOnClock(agent, question, timeoutMs);
  const latencyMs = Math.round(performance.now() - began);
  const { texts, ending, fault } = outputOf(response, agent.redact);
  const attempt: Attempt = {
    id: randomUUID(),
    config_id,
    prompt: prompt && agent.redact(prompt),
    ...texts,
    reader_version: READER_VERSION,
    started_at: startedAt.toISOString(),
    latency_ms: latencyMs,
    tokens: response.tokens ?? null,
    cost_usd: costOfCall(agent, response),
  };
  if (signal.aborted) return { attempt, reading: null };
  if (fault || clock.hasExpired) return { attempt, reading: failureOf(fault, clock, timeoutMs) };
  // The reader knows our own wording by heart.
  const isCustom = prompt !== null && agent.template !== DEFAULT_TEMPLATE;
  const answer = isCustom ? dropQuotations(attempt.reply, prompt) : attempt.reply;
  return { attempt, reading: readAnswer({ answer, ending }, playerAt(moves.length)) };
}

async function askOnClock(
  { kind, player }: Agent,
  question: Question,
  timeoutMs: number,
): Promise<{ response: Response; clock: Clock }> {
  const call = childController(question.signal);
  const afterSleepMs = kind === 'api' || kind === 'a2a' ? API_GRACE_AFTER_SLEEP_MS : undefined;
  const clock = startClock(timeoutMs, () => call.abort(), afterSleepMs);
  try {
    return { response: await player.ask({ ...question, signal: call.signal }), clock };
  } finally {
    clock.stop();
    call.abort();
  }
}

/** Null when the failure may be ours, so that the agent is asked again with nothing held against it. */
function failureOf(fault: Fault | undefined, clock: Clock, timeoutMs: number): Reading | null {
  if (clock.hasStalled) return null;
  const isProvidersFault = fault !== undefined && !FORFEITS[fault.kind].rated;
  if (fault && (isProvidersFault || !clock.hasExpired)) return { fault };
  return { fault: { kind: 'timeout', message: `No answer within ${timeoutMs / 1000} s.` } };
}
