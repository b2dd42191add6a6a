/** Runs after every change: mails tasks that are ready, updates each agent's status and due time, and detects stalls. */
import { COORDINATOR, hasMissionEnded, type SquadAgent } from '#contracts';
import { isDone } from './agents.ts';
import { pauseFor } from './limits.ts';
import { post } from './mail.ts';
import type { AgentRecord } from './records.ts';
import { agentById, isLive, isOpen, later, openTasksOf, type Squad } from './squad.ts';
import { blockersOf } from './task-graph.ts';
import { brief } from './task-mail.ts';

const MAX_NUDGES = 3;

export function schedule(squad: Squad, workerLeaseMs: number): void {
  for (const task of squad.tasks) {
    const assignee = isOpen(task) && !task.isBriefed && agentById(squad, task.assignedTo);
    if (!assignee || blockersOf(squad, task).length > 0) continue;
    brief(squad, task, assignee);
    assignee.reminders = 0;
    const deadline = later(squad, workerLeaseMs);
    if (assignee.outside && assignee.leaseUntil && assignee.leaseUntil > deadline)
      assignee.leaseUntil = deadline;
  }
  for (const agent of squad.agents) derive(squad, agent);
  // Drop the questions of agents that have ended, because no answer could reach them.
  squad.mission.questions = squad.mission.questions.filter(({ agentId }) =>
    squad.agents.some((agent) => agent.agentId === agentId && isLive(agent)),
  );
  if (!isStuck(squad, later(squad, -workerLeaseMs))) return;
  nudge(squad);
  for (const agent of squad.agents) derive(squad, agent);
}

function derive(squad: Squad, agent: AgentRecord): void {
  const tasks = openTasksOf(squad, agent);
  agent.status = statusOf(squad, agent);
  agent.taskId = (tasks.find(({ status }) => status === 'in_progress') ?? tasks[0])?.taskId ?? null;
  if (!isLive(agent)) {
    agent.hasMoreToDo = false;
    agent.wakeAt = null;
    agent.delay = null;
    agent.parked = false;
  }
  agent.dueAt = dueAtOf(squad, agent);
}

function statusOf(squad: Squad, agent: AgentRecord): SquadAgent['status'] {
  if (agent.outside && !isLive(agent)) return agent.status;
  if (hasMissionEnded(squad.mission.status)) return agent.status === 'error' ? 'error' : 'completed';
  if (agent.outside) return openTasksOf(squad, agent).length > 0 ? 'working' : 'idle';
  if (isDone(squad, agent)) {
    if (!isLive(agent)) return agent.status;
    return squad.tasks.some(({ taskId, status }) => taskId === agent.taskId && status === 'failed')
      ? 'error'
      : 'completed';
  }
  if (agent.leaseUntil !== null) return 'working';
  return agent.hasNews || agent.hasMoreToDo ? 'idle' : 'waiting';
}

function dueAtOf({ mission, now }: Squad, agent: AgentRecord): Date | null {
  if (mission.status !== 'running' || agent.outside || agent.parked || agent.leaseUntil !== null) return null;
  if (agent.status === 'waiting') return agent.wakeAt;
  if (agent.status !== 'idle') return null;
  // An agent that is already due keeps its position in the queue.
  return agent.delay?.until ?? (agent.dueAt && agent.dueAt < now ? agent.dueAt : now);
}

/** Whether a mission has stalled: it is running, no question to the user is open, and no agent is working or due to. */
function isStuck(squad: Squad, heardSince: Date): boolean {
  const { mission, agents, tasks } = squad;
  if (mission.status !== 'running' || mission.directorId === null || mission.questions.length > 0)
    return false;
  const hasFreeTask = tasks.some((task) => task.status === 'pending' && blockersOf(squad, task).length === 0);
  const mayStillWork = (worker: AgentRecord): boolean =>
    openTasksOf(squad, worker).some(({ isBriefed }) => isBriefed) ||
    (hasFreeTask && isLive(worker) && worker.lastHeartbeat > heardSince);
  return !agents.some((agent) =>
    agent.outside ? mayStillWork(agent) : agent.parked || agent.dueAt !== null || agent.leaseUntil !== null,
  );
}

function nudge(squad: Squad): void {
  const { mission } = squad;
  if (mission.nudges++ >= MAX_NUDGES) {
    const detail = `Nobody is working, and the Director has let ${MAX_NUDGES} reminders pass. Amend the goal to guide it, or resume.`;
    pauseFor(mission, { reason: 'stalled', detail });
    return;
  }
  post(squad, {
    fromAgent: COORDINATOR,
    toAgent: mission.directorId ?? '',
    type: 'status',
    threadId: mission.missionId,
    content: squad.tasks.some(isOpen)
      ? 'Nobody is working, so no mail will come. Get the open tasks going, or cancel them.'
      : 'No task is open, so no mail will come. Create tasks, or call completeMission.',
  });
}
