import { accept, COORDINATOR, NO_SPENDING, type Refusal, type Result, type Role, refuse } from '#contracts';
import { post } from './mail.ts';
import type { AgentRecord } from './records.ts';
import {
  isDefault,
  isLive,
  later,
  logActivity,
  nextOrdinal,
  openTasksOf,
  refusalIfEnded,
  type Squad,
} from './squad.ts';
import { supervisorOf } from './task-mail.ts';

/** The most agents in one mission, outside workers included. In the default mission, only loaded agents count. */
const MAX_AGENTS = 2000;
/** How long an outside worker with no task keeps its token without making a request. */
const WORKER_RETIRES_AFTER_MS = 7 * 24 * 3_600_000;

export interface NewAgent {
  agentId: string;
  role: Role;
  parentId: string | null;
  /** The length of an outside worker's lease, which it holds from the start. Unset for an agent that Agora runs. */
  leaseMs?: number;
}

/**
 * Adds an agent to the mission. Only the Director and the Specialists that it spawns count towards `maxAgents`, which
 * exists to stop a model that keeps spawning.
 */
export function addAgent(squad: Squad, { agentId, role, parentId, leaseMs }: NewAgent): Result<AgentRecord> {
  const { mission, now } = squad;
  const ended = refusalIfEnded(squad);
  if (ended) return ended;
  if (squad.agents.length >= MAX_AGENTS) return refuse(409, `A mission holds at most ${MAX_AGENTS} agents.`);
  if (role === 'director' && mission.directorId !== null) return refuse(409, 'The mission has its Director.');
  const outside = leaseMs !== undefined;
  const leads = role === 'director' && !isDefault(squad);
  const number = (mission.namesTaken[role] ?? 0) + 1;
  mission.namesTaken[role] = number;
  if (leads) mission.directorId = agentId;
  if (leads || parentId !== null) mission.agentCount++;
  const agent: AgentRecord = {
    agentId,
    missionId: mission.missionId,
    name: leads ? role : `${role}-${number}`,
    ...(role === 'director' ? { type: role } : { type: 'specialist', specialization: role }),
    status: 'idle',
    parentId,
    taskId: null,
    outside,
    parked: false,
    runnerId: null,
    model: null,
    delay: null,
    ...NO_SPENDING,
    createdAt: now,
    lastHeartbeat: now,
    ordinal: nextOrdinal(squad),
    role,
    epoch: 0,
    leaseUntil: outside ? later(squad, leaseMs) : null,
    turn: null,
    dueAt: null,
    hasNews: false,
    hasMoreToDo: leads,
    mustResume: false,
    wakeAt: null,
    crashes: 0,
    outages: 0,
    reminders: 0,
    seenGoalVersion: mission.goalVersion,
    steps: 0,
    sessionFormat: null,
    transcriptPages: 0,
    contextTokens: 0,
    deeds: [],
    hasUnsavedDeeds: true,
  };
  squad.agents.push(agent);
  return accept(agent);
}

/**
 * Whether the agent is a Specialist that the Director spawned and that has no open task left. Other agents are never
 * done in this sense: they wait for more work.
 */
export function isDone(squad: Squad, agent: AgentRecord): boolean {
  return agent.parentId !== null && !agent.outside && openTasksOf(squad, agent).length === 0;
}

/** Refuses a file write from a reply that arrives after the agent's task or mission has ended. */
export function refusalToWrite(squad: Squad, agent: AgentRecord): Refusal | null {
  // The agent ended the task or the mission itself, earlier in the same reply, so the write is allowed.
  if (agent.turn?.isOver) return null;
  return (
    refusalIfEnded(squad) ?? (isDone(squad, agent) ? refuse(409, 'You have no open task any more.') : null)
  );
}

export function setParked(squad: Squad, agent: AgentRecord, parked: boolean): Result<null> {
  if (agent.outside) return refuse(409, `${agent.name} is an outside worker, which Agora does not run.`);
  if (agent.parked === parked || (parked && !isLive(agent))) return accept(null);
  agent.parked = parked;
  if (parked) agent.mustResume = agent.epoch > 0;
  logActivity(
    squad,
    agent,
    parked ? 'stopped' : 'started',
    parked ? 'Parked by the user' : 'No longer parked',
  );
  return accept(null);
}

/**
 * Handles an outside worker whose lease ran out: it loses its tasks and its token. If it has no task, its lease is
 * instead extended to WORKER_RETIRES_AFTER_MS after its last request.
 */
export function expireWorker(squad: Squad, worker: AgentRecord): void {
  const tasks = openTasksOf(squad, worker);
  const retiresAt = new Date(worker.lastHeartbeat.getTime() + WORKER_RETIRES_AFTER_MS);
  if (tasks.length === 0 && retiresAt > squad.now) {
    worker.leaseUntil = retiresAt;
    return;
  }
  worker.leaseUntil = null;
  worker.status = tasks.length > 0 ? 'error' : 'completed';
  logActivity(squad, worker, 'lost', 'Its lease ran out');
  for (const task of tasks) {
    task.status = 'pending';
    task.assignedTo = null;
    post(squad, {
      fromAgent: COORDINATOR,
      toAgent: supervisorOf(squad, task),
      type: 'error',
      priority: 'high',
      threadId: task.taskId,
      content: `Task ${task.taskId} is pending again: its worker went silent.`,
    });
  }
}
