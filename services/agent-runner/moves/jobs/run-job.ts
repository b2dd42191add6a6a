import { type AgentRef, jobKey, MAY_CALL, type MoveAnswer, type MoveJob } from '#contracts';
import {
  ask,
  childController,
  errorOf,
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
import type { Agent, CallLimit } from '../agent.ts';
import { callAgent } from '../call-agent.ts';
import { deliver } from './deliver.ts';
import { waitForTurn } from './wait-for-permit.ts';

const RETRY_JOB_AFTER_MS = 2000;
const OWN_SIGNAL_WITHIN_MS = 250;

/** Waits for the right to call, and keeps it until the signal aborts. False when the wait was given up. */
type Turn = (done: AbortSignal) => Promise<boolean>;

/**
 * A job is finished only when its move is in the log. Whatever else happens, it goes back in the queue.
 * A job with a `limit` comes without a slot, and takes one when its turn has come.
 */
export function workOn(
  runner: Runner,
  ref: AgentRef,
  taken: TakenJob<MoveJob>,
  limit: CallLimit | null,
): Promise<void> {
  return traceMove(runner.bus, taken, () => work(runner, ref, taken, limit));
}

async function work(
  runner: Runner,
  ref: AgentRef,
  taken: TakenJob<MoveJob>,
  limit: CallLimit | null,
): Promise<void> {
  const { job } = taken;
  const log = runner.log.child({ match_id: job.state.match_id, agent: ref.id, ply: job.state.moves.length });
  const agent = runner.catalog.use(ref);
  const turn: Turn = async (done) => limit === null || waitForTurn(runner, ref, limit, done);
  let isDone = false;
  try {
    // A built-in bot's move is free, so a stopping runner does not wait with it for an analyst or an engine.
    if (agent?.kind === 'builtin') {
      const answer = await callAgent(agent, job, runner.stopping);
      if (!runner.stopping.aborted) {
        await deliver(runner, answer, runner.stopping);
        isDone = true;
      }
    } else if (agent) isDone = await callOnce({ ...runner, log }, agent, taken, turn);
  } catch (error) {
    log.warn(`The move will be tried again: ${messageOf(error)}`);
    if (!runner.stopping.aborted) return taken.fail(error, RETRY_JOB_AFTER_MS);
  }
  if (isDone) taken.finish();
  else taken.handBack(runner.stopping.aborted ? 0 : RETRY_JOB_AFTER_MS);
}

/** Makes a call that may cost money, unless another runner is making it or the match has moved on. */
async function callOnce(
  runner: Runner,
  agent: Agent,
  { job, redelivered }: TakenJob<MoveJob>,
  turn: Turn,
): Promise<boolean> {
  if (redelivered) await pause(runner.bus.link.openedAt + QUIET_AFTER_CONNECTING_MS - Date.now());
  // In this order: a holder lets go only once its answer is in the log, so one of the two checks sees it.
  if (await isHeld(runner.bus, jobKey(job))) return false;
  const holding = childController();
  try {
    hold(runner.bus, jobKey(job), holding.signal);
    // The wait may be long, so it comes before the checks.
    if (!(await turn(holding.signal))) return false;
    if (!(await isStillOwed(runner, job))) return true;
    // A job that is dropped here is issued again every few seconds, and so goes on when its tournament does.
    if (!(await mayCall(runner, job))) return true;
    if (runner.stopping.aborted) return false;
    onAbort(holding.signal, runner.drain.awaits(`${agent.id} in match ${job.state.match_id}`));
    const wanted = childController(holding.signal, runner.drained);
    abortWhenMatchMovesOn(runner, job, wanted);
    const called = await observeCall(runner.bus, agent, () => callAgent(agent, job, wanted.signal));
    const answer = agent.kind === 'api' ? called : await excuseShutdown(called, runner.stopping);
    runner.log.info({ latency_ms: answer.attempt.latency_ms, reading: answer.reading }, 'Called an agent');
    await deliver(runner, answer, runner.drained);
    return answer.reading !== null;
  } finally {
    holding.abort();
  }
}

/** A host that shuts down signals every process at once. An agent whose process dies of that has not failed. */
async function excuseShutdown(answer: MoveAnswer, stopping: AbortSignal): Promise<MoveAnswer> {
  const { reading } = answer;
  // A CLI's crash counts as a refusal.
  const kind = reading && 'fault' in reading ? reading.fault.kind : null;
  if (kind !== 'agent_error' && kind !== 'provider_refused') return answer;
  await pause(OWN_SIGNAL_WITHIN_MS, stopping);
  return stopping.aborted ? { ...answer, reading: null } : answer;
}

/** Asked last of all, so that a tournament's cap is passed only by the calls that were already under way. */
async function mayCall({ bus }: Runner, { state: { tournament_id } }: MoveJob): Promise<boolean> {
  if (tournament_id === null) return true;
  const answer = await ask(bus, MAY_CALL, { tournament_id });
  if (!answer.ok) throw errorOf(answer.problem);
  return answer.value;
}

async function isStillOwed({ matches }: Runner, { state, seq }: MoveJob): Promise<boolean> {
  return (await matches.last(state.match_id))?.seq === seq;
}

function abortWhenMatchMovesOn(runner: Runner, job: MoveJob, call: AbortController): void {
  void runner.matches.listen(job.state.match_id, call.signal, {
    onEvent: ({ seq }) => seq > job.seq && call.abort(),
    onListening: async () => {
      if (!(await isStillOwed(runner, job))) call.abort();
    },
  });
}
