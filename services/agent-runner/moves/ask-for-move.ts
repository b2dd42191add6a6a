import { randomUUID } from 'node:crypto';
import {
  type AgentAnswer,
  type Attempt,
  type Fault,
  FORFEITS,
  type MoveQuestion,
  playerAt,
  type Reading,
} from '#contracts';
import { childController } from '#kit';
import type { Agent } from './agent.ts';
import { type Clock, startClock } from './clock.ts';
import { outputOf } from './output.ts';
import type { Question, Response } from './players/player.ts';
import { DEFAULT_TEMPLATE, promptFor } from './prompt.ts';
import { dropQuotations } from './reply/quotations.ts';
import { READER_VERSION, readAnswer } from './reply/read-reply.ts';

/**
 * The most time left to an `api` or `a2a` call after this machine wakes from sleep. Its connection has usually died
 * silently, so wait only for an answer that has already arrived.
 */
const API_GRACE_AFTER_SLEEP_MS = 5000;
const NO_CLOCK: Clock = { hasExpired: false, hasStalled: false, stop: () => {} };

/** Asks an agent for one move and parses the reply. The time limit starts here, so time in the queue does not count. */
export async function askForMove(
  agent: Agent,
  { moves, faults, timeout_ms: timeoutMs, conversation_id: conversationId, seed }: MoveQuestion,
  signal: AbortSignal,
): Promise<AgentAnswer> {
  const prompt = agent.template === null ? null : promptFor(agent.template, moves, faults);
  const { config_id } = await agent.identify();
  await agent.player.prepare?.(signal);
  const startedAt = new Date();
  const began = performance.now();
  const question = { prompt: prompt ?? '', moves, conversationId, seed, signal };
  // A built-in bot has no time limit, because it is our own code and any delay is our fault.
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
  // `readAnswer` already ignores repeats of the default prompt. Quotations of a custom prompt must be dropped first.
  const isCustom = prompt !== null && agent.template !== DEFAULT_TEMPLATE;
  const answer = isCustom ? dropQuotations(attempt.reply, prompt) : attempt.reply;
  return { attempt, reading: readAnswer({ answer, ending }, playerAt(moves.length)) };
}

/** What a call cost in dollars, or null when that is not known. */
function costOfCall({ kind, pricing }: Agent, response: Response): number | null {
  if (kind === 'builtin' || response.isUnbilled) return 0;
  return pricing ? pricing.costOf(response) : (response.costUsd ?? null);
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

/**
 * The fault to report for a call that failed or timed out. Null if the runner stalled and may be to blame, in which
 * case the agent is asked again.
 */
function failureOf(fault: Fault | undefined, clock: Clock, timeoutMs: number): Reading | null {
  if (clock.hasStalled) return null;
  const isProvidersFault = fault !== undefined && !FORFEITS[fault.kind].rated;
  if (fault && (isProvidersFault || !clock.hasExpired)) return { fault };
  return { fault: { kind: 'timeout', message: `No answer within ${timeoutMs / 1000} s.` } };
}
