/** The lifecycle of a mission: how it starts, how its user steers it, and how it ends. */
import {
  accept,
  DEFAULT_LIMITS,
  hasMissionEnded,
  type Limits,
  MAX_BRIEF_CHARS,
  type MissionStatus,
  NO_SPENDING,
  type Result,
  type RoleOffer,
  refuse,
  roleSchema,
  specializationSchema,
  USER,
} from '#contracts';
import { pauseFor, spendingLimitReached, turnLimitReached, unstall, usesAssumedPrice } from './limits.ts';
import { post } from './mail.ts';
import type { AgentRecord, MissionRecord } from './records.ts';
import { refusalOfRoles } from './roles.ts';
import { isDefault, isOpen, labelOf, listed, refusalIfEnded, type Squad } from './squad.ts';
import { releaseLease } from './turns.ts';

const MAX_AMENDMENTS = 50;
/** The most characters in all of a mission's amendments together. Each fresh conversation is sent all of them. */
const MAX_AMENDMENTS_CHARS = 2 * MAX_BRIEF_CHARS;

const NEVER_ENDS = refuse(
  409,
  'The default mission has no goal, and never ends. Start a mission of your own.',
);

interface NewMission extends Pick<MissionRecord, 'missionId' | 'goal' | 'owner' | 'ordinal'> {
  limits: Partial<Limits>;
  defaultBudgetUsd?: number;
}

export function newMission(
  { defaultBudgetUsd = DEFAULT_LIMITS.maxBudgetUsd, ...given }: NewMission,
  now: Date,
): MissionRecord {
  return {
    ...given,
    amendments: [],
    goalVersion: 1,
    status: 'running',
    pause: null,
    result: null,
    directorId: null,
    limits: { ...DEFAULT_LIMITS, maxBudgetUsd: defaultBudgetUsd, ...given.limits },
    hasOwnBudget: given.limits.maxBudgetUsd !== undefined,
    ...NO_SPENDING,
    turnsUsed: 0,
    agentCount: 0,
    modelCalls: 0,
    questions: [],
    createdAt: now,
    updatedAt: now,
    lastSeq: 0,
    unpricedModels: [],
    lostCalls: 0,
    nudges: 0,
    namesTaken: {},
    lastOrdinal: 0,
  };
}

export function amend(squad: Squad, text: string): Result<null> {
  const { mission } = squad;
  if (mission.directorId === null) return NEVER_ENDS;
  const chars = mission.amendments.reduce((sum, each) => sum + each.text.length, text.length);
  if (mission.amendments.length >= MAX_AMENDMENTS || chars > MAX_AMENDMENTS_CHARS) {
    const most = `${MAX_AMENDMENTS} amendments, of ${MAX_AMENDMENTS_CHARS} characters in all`;
    return refuse(409, `A mission takes at most ${most}.`);
  }
  mission.amendments.push({ text, createdAt: squad.now });
  mission.goalVersion++;
  unstall(mission);
  post(squad, {
    fromAgent: USER,
    toAgent: mission.directorId,
    type: 'task',
    priority: 'high',
    threadId: mission.missionId,
    shows: { goalVersion: mission.goalVersion },
    content: `The goal is amended: ${text}\n\nRewrite or cancel every task that no longer fits, completed ones too.`,
  });
  return accept(null);
}

export function pause({ mission }: Squad): Result<null> {
  // A stalled mission resumes by itself when work arrives, so the stall is replaced with the user's own pause.
  unstall(mission);
  pauseFor(mission, { reason: 'user', detail: 'The user paused it. Resume it to go on.' });
  return accept(null);
}

/** Resumes a paused mission with the given limits. For a running mission, it only changes the limits. */
export function resume(squad: Squad, limits: Partial<Limits>, offers: readonly RoleOffer[]): Result<null> {
  const { mission, agents } = squad;
  // A newly set budget needs a price for every role's model. Skip that check if assumed prices are in use, because the
  // holder of an API key cannot add a price, and must still be able to raise the budget.
  if (limits.maxBudgetUsd !== undefined && !usesAssumedPrice(mission)) {
    mission.hasOwnBudget = true;
    const roles = isDefault(squad) ? specializationSchema.options : roleSchema.options;
    const refusal = refusalOfRoles(mission, roles, offers);
    if (refusal) return refusal;
  }
  Object.assign(mission.limits, limits);
  const isPaused = mission.status === 'paused';
  const limit = spendingLimitReached(mission) ?? (isPaused ? turnLimitReached(mission) : null);
  if (limit) return refuse(409, limit.detail);
  mission.status = 'running';
  mission.pause = null;
  mission.nudges = 0;
  for (const agent of agents) {
    agent.crashes = 0;
    agent.delay = null;
  }
  return accept(null);
}

export function cancel(squad: Squad): Result<null> {
  if (isDefault(squad)) return NEVER_ENDS;
  for (const task of squad.tasks.filter(isOpen)) task.status = 'cancelled';
  for (const agent of squad.agents) if (agent.turn) releaseLease(squad, agent);
  return end(squad, 'cancelled', null);
}

/** Readies a mission for deletion: cancels it unless it has ended, and ends every lease, so its spending is final. */
export function stopForDeletion(squad: Squad): Result<null> {
  for (const agent of squad.agents) if (agent.leaseUntil) releaseLease(squad, agent);
  return isDefault(squad) || hasMissionEnded(squad.mission.status) ? accept(null) : cancel(squad);
}

export function finish(
  squad: Squad,
  director: AgentRecord,
  status: 'completed' | 'failed',
  result: string,
): Result<null> {
  if (isDefault(squad)) return NEVER_ENDS;
  if (director.seenGoalVersion < squad.mission.goalVersion) {
    return refuse(409, 'The user has amended the goal. Read it with getContext, and act on it first.');
  }
  const open = squad.tasks.filter(isOpen);
  if (open.length > 0) {
    return refuse(409, `These tasks are open: ${listed(open.map(labelOf))}. Wait for them, or cancel them.`);
  }
  return refusalIfEnded(squad) ?? end(squad, status, result);
}

function end({ mission }: Squad, status: MissionStatus, result: string | null): Result<null> {
  mission.status = status;
  mission.result = result;
  mission.pause = null;
  mission.questions = [];
  return accept(null);
}
