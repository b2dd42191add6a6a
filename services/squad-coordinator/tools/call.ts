/** Carries out one call of a squad tool, for a runner's agent or an outside worker. */
import { z } from 'zod';
import {
  accept,
  excerpt,
  type Lease,
  MAX_MAIL_WAIT_SECONDS,
  MAX_TITLE_CHARS,
  type Problem,
  type Result,
  refuse,
  SQUAD_TOOLS,
  type SquadToolInput,
  type SquadToolName,
  type ToolOutcome,
  toolNamesFor,
} from '#contracts';
import { BRIEF_RETRY_MS, childController, pause, RETRY_FOREVER, retry } from '#kit';
import type { Coordinator } from '../coordinator.ts';
import { announcedOffers } from '../offers.ts';
import { noteEffect } from '../rules/checkpoints.ts';
import type { AgentRecord } from '../rules/records.ts';
import { refusalToSpawn } from '../rules/roles.ts';
import { logActivity } from '../rules/squad.ts';
import { LEASE_ENDED } from '../rules/turns.ts';
import type { Transaction } from '../store/missions.ts';
import { ARENA_TOOLS } from './arena.ts';
import { CONTEXT_ACTIONS } from './context.ts';
import { DIRECTOR_ACTIONS } from './director.ts';
import { recordedOutcome, recordOutcome } from './effects.ts';
import { FILE_ACTIONS, FILE_LOOKUPS } from './files.ts';
import { MAIL_ACTIONS } from './mail.ts';
import { SEARCH_LOOKUPS } from './search.ts';
import { TASK_ACTIONS } from './tasks.ts';
import type { PreparedCall, ToolResult } from './tool.ts';

const LOOK_FOR_MAIL_EVERY_MS = 2000;
const DEFAULT_MAIL_WAIT_SECONDS = 30;

const ACTIONS = {
  ...MAIL_ACTIONS,
  ...CONTEXT_ACTIONS,
  ...TASK_ACTIONS,
  ...DIRECTOR_ACTIONS,
  ...FILE_ACTIONS,
};
const LOOKUPS = { ...FILE_LOOKUPS, ...SEARCH_LOOKUPS };

interface ToolCall {
  lease: Lease;
  callId: string;
  name: string;
  input: unknown;
  /** Whether this request is a retry. Its outcome is then always recorded, so that a delayed original does nothing. */
  isRepeat?: boolean;
}

/** Runs a tool call. Refuses only if the lease ended or MongoDB is unavailable; other errors go into the outcome. */
export async function callTool(
  coordinator: Coordinator,
  call: ToolCall,
  abandoned: AbortSignal,
): Promise<Result<ToolOutcome>> {
  const { db, missions } = coordinator;
  const { lease, callId } = call;
  const caller = await db.agents.findOne({ ...lease, leaseUntil: { $ne: null } });
  if (!caller) return LEASE_ENDED;
  const input = inputOf(caller, call);
  const step = input.ok ? await prepare(coordinator, caller, call, input.value, abandoned) : () => input;

  let refusal: Problem | null = null;
  const outcome = await missions.act(lease, input.ok ? idsIn(input.value) : [], async (tx, agent) => {
    const recorded = await recordedOutcome(tx, agent, callId);
    if (recorded) return accept(recorded);
    const done = await step(tx, agent);
    refusal = done.ok ? null : done.problem;
    return done.ok ? accept(await conclude(tx, agent, call, done.value)) : done;
  });
  if (outcome.ok || refusal === null) return outcome;
  // The refusal rolled its transaction back, so logging the failure takes a second transaction.
  const { status, detail }: Problem = refusal;
  const summary = `${excerpt(call.name, MAX_TITLE_CHARS)}: ${detail}`;
  const failed = { answer: detail, summary, isError: true };
  // A server error is not recorded, so that another attempt can still succeed.
  const refused = { ...call, isRepeat: call.isRepeat && status < 500 };
  return missions.act(lease, [], async (tx, agent) =>
    accept((await recordedOutcome(tx, agent, callId)) ?? (await conclude(tx, agent, refused, failed))),
  );
}

function inputOf(agent: AgentRecord, { name, input }: ToolCall): Result<object> {
  const names = toolNamesFor(agent);
  const known = names.find((each) => each === name);
  if (!known) return refuse(404, `You have no such tool. Yours are: ${names.join(', ')}.`);
  const parsed = SQUAD_TOOLS[known].input.safeParse(input ?? {});
  if (!parsed.success) return refuse(400, excerpt(z.prettifyError(parsed.error), 1000));
  // A search that ignored an argument would give a wrong answer that looks right.
  const takes = Object.keys(SQUAD_TOOLS[known].input.shape);
  const extra = isIn(SEARCH_LOOKUPS, known) && Object.keys(input ?? {}).find((key) => !takes.includes(key));
  return extra
    ? refuse(
        400,
        `${known} has no argument "${excerpt(extra, MAX_TITLE_CHARS)}". It takes ${takes.join(', ')}.`,
      )
    : accept(parsed.data);
}

/** Does the slow part of a call before the transaction, which blocks the mission. `input` is already validated. */
async function prepare(
  coordinator: Coordinator,
  caller: AgentRecord,
  call: ToolCall,
  input: object,
  abandoned: AbortSignal,
): Promise<PreparedCall> {
  const name = call.name as SquadToolName;
  const { bus, db } = coordinator;
  if (isIn(ARENA_TOOLS, name)) {
    // Retry a brief outage here, because a model that saw the error would pay for another call to retry.
    const found = await retry(RETRY_FOREVER, AbortSignal.timeout(BRIEF_RETRY_MS), () =>
      ARENA_TOOLS[name](bus, input as never),
    );
    const summary = `${name} ${Object.values(input).join(' ')}`.trim();
    return () => (found.ok ? accept({ answer: found.value, summary }) : found);
  }
  if (isIn(LOOKUPS, name)) return LOOKUPS[name]({ db }, caller.missionId, input as never);
  if (name === 'spawnSpecialist') {
    const offers = await announcedOffers(bus);
    const order = input as SquadToolInput<typeof name>;
    return (tx, agent) =>
      refusalToSpawn(tx.squad.mission, order.type, offers) ?? ACTIONS[name](tx, agent, order);
  }
  // A retry does not wait again, because the first attempt may have used up the timeout of the worker's client.
  if (name === 'waitForMail' && caller.outside && !call.isRepeat)
    await untilMail(coordinator, caller, input, abandoned);
  return (tx, agent) => ACTIONS[name](tx, agent, input as never);
}

async function conclude(
  tx: Transaction,
  agent: AgentRecord,
  { callId, isRepeat }: ToolCall,
  done: ToolResult,
): Promise<ToolOutcome> {
  const { answer, summary, hasEffect = false, isError = false } = done;
  const endsTurn = done.endsTurn === true && agent.turn !== null;
  const outcome = { text: typeof answer === 'string' ? answer : JSON.stringify(answer), isError, endsTurn };
  if (agent.turn && endsTurn) agent.turn.isOver = true;
  if (hasEffect || endsTurn || isRepeat) await recordOutcome(tx, agent, callId, outcome);
  if (summary && hasEffect) noteEffect(agent, summary);
  if (summary) logActivity(tx.squad, agent, isError ? 'tool_failed' : 'tool', summary);
  return outcome;
}

/** Blocks until an outside worker has mail. Such a worker has no turn to end, so its call stays open instead. */
async function untilMail(
  { db, notifier, signal }: Coordinator,
  { agentId }: AgentRecord,
  { timeoutSeconds = DEFAULT_MAIL_WAIT_SECONDS }: SquadToolInput<'waitForMail'>,
  abandoned: AbortSignal,
): Promise<void> {
  const deadline = Date.now() + Math.min(timeoutSeconds, MAX_MAIL_WAIT_SECONDS) * 1000;
  const waiting = childController(signal, abandoned);
  notifier.onMail(agentId, waiting.signal, () => waiting.abort());
  const unread = { toAgent: agentId, readAt: null, isReadUnsettled: false };
  try {
    while (!waiting.signal.aborted && Date.now() < deadline && !(await db.messages.findOne(unread))) {
      await pause(Math.min(LOOK_FOR_MAIL_EVERY_MS, deadline - Date.now()), waiting.signal);
    }
  } finally {
    waiting.abort();
  }
}

function isIn<Table extends object>(table: Table, name: string): name is keyof Table & string {
  return Object.hasOwn(table, name);
}

function idsIn(input: object): string[] {
  return Object.values(input)
    .flat()
    .filter((value) => z.uuid().safeParse(value).success);
}
