import type { AgentAnswer, MoveJob } from '#contracts';
import {
  acquirePermit,
  childController,
  hold,
  isHeld,
  messageOf,
  onAbort,
  pause,
  QUIET_AFTER_CONNECTING_MS,
  type TakenJob,
} from '#kit';
import type { Runner } from '../../runner.ts';
import { observeCall, traceMove } from '../../telemetry.ts';
import { type Agent, type CallLimit, configIdOf } from '../agent.ts';
import { askForMove } from '../ask-for-move.ts';
import { deliver } from './deliver.ts';
import { abortWhenUnwanted, isStillWanted, isWithinBudget } from './issuer.ts';

const RETRY_JOB_AFTER_MS = 2000;
const OWN_SIGNAL_WITHIN_MS = 250;

/**
 * Runs one job, then removes it from the queue, or hands it back if it is still to be done. Without a `limit`, the
 * caller has already taken a slot for the job. With one, the job first waits for a permit and then takes a slot.
 */
export function runJob(runner: Runner, taken: TakenJob<MoveJob>, limit: CallLimit | null): Promise<void> {
  const { bus, catalog, stopping } = runner;
  const { agent: ref, origin, question } = taken.job;
  const log = runner.log.child({
    [`${origin.kind}_id`]: origin.id,
    agent: ref.id,
    ply: question.moves.length,
  });
  return traceMove(bus, taken, async () => {
    const agent = catalog.use(ref);
    let isDone = false;
    try {
      if (agent?.kind === 'builtin') isDone = await callBuiltIn(runner, agent, taken.job);
      else if (agent) isDone = await callOnce({ ...runner, log }, agent, taken, limit);
    } catch (error) {
      log.warn(`The move will be tried again: ${messageOf(error)}`);
      if (!stopping.aborted) return taken.fail(error, RETRY_JOB_AFTER_MS);
    }
    if (isDone) taken.finish();
    else taken.handBack(stopping.aborted ? 0 : RETRY_JOB_AFTER_MS);
  });
}

/**
 * Asks a built-in bot for its move, and returns whether the job is done. Repeating such a move is free, so the checks
 * of `callOnce` are skipped, and a stopping runner drops the move at once.
 */
async function callBuiltIn(runner: Runner, agent: Agent, job: MoveJob): Promise<boolean> {
  const answer = await askForMove(agent, job.question, runner.stopping);
  if (runner.stopping.aborted) return false;
  await deliver(runner, job, answer, runner.stopping);
  return true;
}

/** Makes a paid call, unless another runner is making it or it is not wanted. Returns whether the job is done. */
async function callOnce(
  runner: Runner,
  agent: Agent,
  { job, redelivered }: TakenJob<MoveJob>,
  limit: CallLimit | null,
): Promise<boolean> {
  const { bus, stopping } = runner;
  if (redelivered) await pause(bus.link.openedAt + QUIET_AFTER_CONNECTING_MS - Date.now());
  // Check this before `isStillWanted`. A runner holds a job until its answer is stored, so in this order one of the two
  // checks always notices another runner's call.
  if (await isHeld(bus, job.key)) return false;
  const holding = childController();
  try {
    hold(bus, job.key, holding.signal);
    // Wait for the permit before the checks below, because a long wait would make their results out of date.
    if (limit && !(await waitForPermit(runner, job, limit, holding.signal))) return false;
    if (!(await isStillWanted(bus, job))) return true;
    // Check the budget last, so that only calls already in flight can exceed it. A job that is over budget counts as
    // done: its issuer issues it again later.
    if (!(await isWithinBudget(bus, job))) return true;
    if (stopping.aborted) return false;
    onAbort(holding.signal, runner.drain.awaits(`${agent.id} in ${job.origin.kind} ${job.origin.id}`));
    const call = childController(holding.signal, runner.drained);
    abortWhenUnwanted(bus, job, call);
    const called = await observeCall(bus, agent, () => askForMove(agent, job.question, call.signal));
    const answer = agent.kind === 'api' ? called : await excuseShutdown(called, stopping);
    runner.log.info({ latency_ms: answer.attempt.latency_ms, reading: answer.reading }, 'Called an agent');
    await deliver(runner, job, answer, runner.drained);
    return answer.reading !== null;
  } finally {
    holding.abort();
  }
}

/**
 * Takes a permit under the agent's concurrency limit, then a slot, and keeps both until `done` aborts. The slot comes
 * second so that waiting jobs do not block other agents. Returns false if the runner stops first.
 */
async function waitForPermit(
  { bus, catalog, slots, stopping }: Runner,
  { agent }: MoveJob,
  limit: CallLimit,
  done: AbortSignal,
): Promise<boolean> {
  const giveUp = childController(done, stopping).signal;
  const capacity = (): number => (catalog.limitOf(agent) ?? limit).calls;
  const semaphore = { name: configIdOf(limit.scope, limit.name), capacity };
  if (!(await acquirePermit(bus, semaphore, { giveUp, leave: done }))) return false;
  if (!(await slots.take(giveUp))) return false;
  onAbort(done, () => slots.release());
  return true;
}

/**
 * Clears an agent's fault if its process died as this runner was being stopped. A host that shuts down signals all
 * processes at once, so the agent is not to blame.
 */
async function excuseShutdown(answer: AgentAnswer, stopping: AbortSignal): Promise<AgentAnswer> {
  const { reading } = answer;
  // A crash is an `agent_error` for a command bot, and a `provider_refused` for a CLI.
  const kind = reading && 'fault' in reading ? reading.fault.kind : null;
  if (kind !== 'agent_error' && kind !== 'provider_refused') return answer;
  await pause(OWN_SIGNAL_WITHIN_MS, stopping);
  return stopping.aborted ? { ...answer, reading: null } : answer;
}
