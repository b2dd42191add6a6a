/** Begins and ends the turns of the agents that Agora's runners run. Outside workers have no turns. */
import {
  accept,
  COORDINATOR,
  exponentialBackoffMs,
  type Lease,
  type Result,
  refuse,
  type TurnEnd,
  USER,
} from '#contracts';
import { isDone } from './agents.ts';
import { countLost, pauseFor, spendingLimitReached, turnLimitReached } from './limits.ts';
import { post } from './mail.ts';
import { ask } from './questions.ts';
import type { AgentRecord, TurnState } from './records.ts';
import { agentById, later, logActivity, openTasksOf, type Squad } from './squad.ts';
import { supervisorOf } from './task-mail.ts';

const MAX_CRASHES = 5;
const MAX_REMINDERS = 2;
const FIRST_RETRY_MS = 1000;
const MAX_BACKOFF_MS = 5 * 60_000;
/** The longest wait that a provider's Retry-After can cause. It may name a later day, yet lift its limit sooner. */
const MAX_RETRY_AFTER_MS = 3_600_000;

export const LEASE_ENDED = refuse(409, 'This lease has ended, so its holder can make no more changes.');

export function holderOf(squad: Squad, { agentId, epoch }: Lease): Result<AgentRecord> {
  const agent = agentById(squad, agentId);
  return agent && agent.epoch === epoch && agent.leaseUntil !== null ? accept(agent) : LEASE_ENDED;
}

/** Leases the agent to a runner for one turn. Returns false if it is no longer due, or if the mission is at a limit. */
export function beginTurn(
  squad: Squad,
  agent: AgentRecord,
  { claimId, runnerId, leaseMs }: { claimId: string; runnerId: string; leaseMs: number },
): boolean {
  const { mission, now } = squad;
  if (agent.dueAt === null || agent.dueAt > now) return false;
  const limit = spendingLimitReached(mission) ?? turnLimitReached(mission);
  if (limit) pauseFor(mission, limit);
  if (limit) return false;
  mission.turnsUsed++;
  agent.epoch++;
  agent.leaseUntil = later(squad, leaseMs);
  agent.lastHeartbeat = now;
  agent.runnerId = runnerId;
  agent.turn = {
    claimId,
    isOver: false,
    isResumed: agent.mustResume,
    isOpened: false,
    hasUnseenMail: false,
    hasSentMail: false,
    paidCalls: 0,
    openCalls: 0,
    lastSaid: '',
  };
  agent.mustResume = false;
  agent.hasMoreToDo = false;
  agent.wakeAt = null;
  agent.delay = null;
  if (agent.epoch === 1) logActivity(squad, agent, 'started', 'Started');
  return true;
}

export function mayCallModel(squad: Squad, agent: AgentRecord): boolean {
  return squad.mission.status === 'running' && !agent.parked && !agent.turn?.isOver && !isDone(squad, agent);
}

export function endTurn(squad: Squad, agent: AgentRecord, end: TurnEnd): void {
  const turn = releaseLease(squad, agent);
  if (!turn) return;
  // A turn that made no billed call, because of an outage or a pause, does not count towards `maxTurns`.
  if (turn.paidCalls + turn.openCalls === 0 && end.kind !== 'crashed' && end.kind !== 'finished')
    squad.mission.turnsUsed--;
  agent.hasMoreToDo ||= end.kind !== 'finished' && !turn.isOver;
  agent.crashes = end.kind === 'crashed' ? agent.crashes + 1 : turn.paidCalls > 0 ? 0 : agent.crashes;
  agent.outages = end.kind === 'outage' ? agent.outages + 1 : turn.paidCalls > 0 ? 0 : agent.outages;
  if (turn.isOver) agent.reminders = 0;
  if (end.kind === 'finished' && !turn.isOver) remind(squad, agent, turn);
  if (end.kind === 'outage') delay(squad, agent, end.reason, end.retryAfterMs);
  if (end.kind === 'crashed') countCrash(squad, agent, end.reason);
  if (end.kind === 'refused') {
    const detail = `${agent.name} cannot call its model. ${end.reason} Then resume the mission.`;
    logActivity(squad, agent, 'stopped', end.reason);
    pauseFor(squad.mission, { reason: 'provider', detail });
  }
}

/** Ends the agent's lease, so that its holder's writes are refused, and counts its unfinished model calls as lost. */
export function releaseLease({ mission }: Squad, agent: AgentRecord): TurnState | null {
  const { turn } = agent;
  countLost(mission, agent, turn?.openCalls ?? 0);
  agent.turn = null;
  agent.leaseUntil = null;
  agent.runnerId = null;
  return turn;
}

function delay(squad: Squad, agent: AgentRecord, reason: string, retryAfterMs = 0): void {
  const backoffMs = exponentialBackoffMs(agent.outages, FIRST_RETRY_MS, MAX_BACKOFF_MS);
  const waitMs = Math.max(backoffMs, Math.min(retryAfterMs, MAX_RETRY_AFTER_MS));
  agent.delay = { until: later(squad, waitMs), reason };
  logActivity(squad, agent, 'delayed', `${reason} Trying again in ${Math.ceil(waitMs / 1000)} s.`);
}

function countCrash(squad: Squad, agent: AgentRecord, reason: string): void {
  agent.mustResume ||= agent.hasMoreToDo;
  logActivity(squad, agent, 'lost', reason);
  if (agent.crashes < MAX_CRASHES) return;
  const detail = `${agent.name} has crashed ${agent.crashes} times in a row. The last time: ${reason} Resume the mission to try again.`;
  pauseFor(squad.mission, { reason: 'maxCrashes', detail });
}

/** Reminds a Specialist that stopped with its task open, unless it has sent mail and may be waiting for the reply. */
function remind(squad: Squad, agent: AgentRecord, turn: TurnState): void {
  const task = openTasksOf(squad, agent).find(({ isBriefed }) => isBriefed);
  if (!task || agent.type === 'director' || agent.hasNews || turn.hasSentMail) return;
  const mail = { fromAgent: COORDINATOR, threadId: task.taskId };
  if (agent.reminders++ < MAX_REMINDERS) {
    const content = 'Your task is still open. Go on, or call completeTask, failTask or waitForMail.';
    post(squad, { ...mail, toAgent: agent.agentId, type: 'status', content });
    return;
  }
  const toAgent = supervisorOf(squad, task);
  // If the task reports to the user, ask a question instead of sending mail, as the user can answer only questions.
  const question = `I have stopped without completing the task. How shall I go on? I last said: ${turn.lastSaid}`;
  if (toAgent === USER && ask(squad, agent, question).ok) return;
  post(squad, {
    ...mail,
    toAgent,
    type: 'error',
    priority: 'high',
    content: `${agent.name} has stopped without completing task ${task.taskId}. Mail it, or reassign the task. It last said: ${JSON.stringify(turn.lastSaid)}`,
  });
}
