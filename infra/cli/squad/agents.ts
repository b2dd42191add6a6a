/** What `agora director` and `agora specialist` do. */

import { z } from 'zod';
import {
  type ApiClient,
  agentCreatedSchema,
  excerpt,
  goalSchema,
  hasMissionEnded,
  type Limits,
  missionCreatedSchema,
  type Role,
  roleOf,
  roleOfferSchema,
  type Specialization,
  squadAgentSchema,
} from '#contracts';
import { UsageError } from '../../stack/errors.ts';
import { resolveId } from '../api/latest.ts';
import { agentRoute, readMission } from '../api/missions.ts';
import { inert, paint } from '../terminal/text.ts';
import { askLine, print, type SquadContext } from './context.ts';
import { readFolder } from './folder.ts';
import { limitsOf } from './options.ts';
import { catchInterrupts, followAgent } from './parking.ts';

const TASK_TITLE_CHARS = 80;

export interface DirectorRequest extends Partial<Limits> {
  goal?: string;
  files?: string;
  include?: string[];
  detach?: boolean;
}

export async function startDirector(context: SquadContext, request: DirectorRequest): Promise<void> {
  const { api, hints, json } = context;
  await requireRole(api, 'director');
  const files = request.files === undefined ? undefined : await readFolder(request.files, request.include);
  const goal = checkedText('goal', request.goal ?? (await askForGoal()));
  const interrupts = catchInterrupts();
  const mission = { goal, files, ...limitsOf(request) };
  const created = await api.create('/api/missions', mission, missionCreatedSchema);
  const { missionId, directorId } = created;
  const heading = `Mission ${missionId}\n${paint('dim', `${api.url}/missions/${missionId}`)}`;
  if (request.detach) {
    const follow = `To follow it: ${hints.mission('follow', missionId)}`;
    const status = `To see where it stands: ${hints.mission('status', missionId)}`;
    return print(context, created, [heading, follow, status].join('\n'));
  }
  if (!json) console.log(heading);
  await followAgent(context, { type: 'director', agentId: directorId }, { missionId }, interrupts);
}

export interface SpecialistRequest {
  type: Specialization;
  task?: string;
  mission?: string;
  detach?: boolean;
}

export async function startSpecialist(context: SquadContext, request: SpecialistRequest): Promise<void> {
  const { api, hints, json } = context;
  const task = request.task === undefined ? undefined : checkedText('task', request.task);
  await requireRole(api, request.type);
  const interrupts = catchInterrupts();
  const wanted = { type: 'specialist', specialization: request.type, hosted: true };
  const { agentId, missionId } = await api.create(
    '/api/squad/agents',
    { ...wanted, missionId: await namedMission(api, request.mission) },
    agentCreatedSchema,
  );
  const from = await readMission(api, missionId);
  const taskId = task === undefined ? undefined : await giveTask(api, missionId, task, agentId);
  const agent = { type: 'specialist' as const, agentId };
  const name = from.agents.find((one) => one.agentId === agentId)?.name ?? request.type;
  const lines = [`Specialist ${inert(name)} (${agentId})`, paint('dim', `${api.url}/missions/${missionId}`)];
  if (!taskId)
    lines.push(`It waits for a task, at no cost. To give it one: ${hints.assign(missionId, agentId)}`);
  if (request.detach) {
    lines.push(`To follow it: ${hints.resumeAgent(agent)}`);
    return print(context, { agentId, missionId, taskId }, lines.join('\n'));
  }
  (json ? console.error : console.log)(lines.join('\n'));
  await followAgent(context, agent, { missionId, from, specialistId: agentId }, interrupts);
}

/** Resumes a parked agent, and narrates its work from now on unless `detach` is set. */
export async function resumeAgent(context: SquadContext, agentId: string, detach = false): Promise<void> {
  const { api, hints, json } = context;
  let agent = await api.get(agentRoute(agentId), squadAgentSchema);
  const { missionId } = agent;
  const from = await readMission(api, missionId);
  const isOver = hasMissionEnded(from.status);
  if (!isOver && !agent.outside) await requireRole(api, roleOf(agent));
  const interrupts = catchInterrupts();
  if (!isOver) agent = await api.post(`${agentRoute(agentId)}/resume`, {}, squadAgentSchema);
  const heading = `${inert(agent.name)} is ${agent.status}, in the mission ${missionId}.`;
  if (detach) return print(context, agent, heading);
  if (!json) console.log(heading);
  const specialistId = agent.type === 'specialist' ? agent.agentId : undefined;
  if (specialistId && !isOver && !json && !from.tasks.some(({ assignedTo }) => assignedTo === specialistId)) {
    console.log(`It waits for a task, at no cost. To give it one: ${hints.assign(missionId, specialistId)}`);
  }
  await followAgent(context, agent, { missionId, from, specialistId }, interrupts);
}

/** Creates a task, assigns it if an agent is named, and returns the task's id. */
export async function giveTask(
  api: ApiClient,
  missionId: string,
  text: string,
  agentId?: string,
): Promise<string> {
  const task = { missionId, title: excerpt(text, TASK_TITLE_CHARS), description: text };
  const { taskId } = await api.create('/tasks', task, z.object({ taskId: z.uuid() }));
  if (agentId) await api.patch(`/tasks/${taskId}/assign`, { agentId }, z.unknown());
  return taskId;
}

/** The mission id for a request body. The API takes a missing id to mean the default mission. */
export async function namedMission(api: ApiClient, id: string | undefined): Promise<string | undefined> {
  return id === 'default' ? undefined : resolveId(api, 'mission', id);
}

async function requireRole(api: ApiClient, role: Role): Promise<void> {
  const offers = await api.get('/api/squad/roles', roleOfferSchema.array());
  const problem = offers.find((offer) => offer.role === role)?.problem;
  if (problem) throw new Error(`The ${role} cannot run, so nothing was started. ${inert(problem)}`);
  const lacking = offers.filter((offer) => offer.problem !== null);
  if (role !== 'director' || lacking.length === 0) return;
  const roles = lacking.map((offer) => offer.role).join(', ');
  console.error(`These Specialists cannot run: ${roles}. ${inert(lacking[0]?.problem ?? '')}`);
}

export function checkedText(name: string, text: string): string {
  const { error } = goalSchema.safeParse(text);
  if (error) throw new UsageError(`The ${name} ${error.issues[0]?.message}.`);
  return text;
}

async function askForGoal(): Promise<string> {
  if (!process.stdin.isTTY) {
    throw new UsageError(
      'Give the Director a goal, in quotes, such as "Write a scouting report on minimax".',
    );
  }
  return askLine('What should the squad do? ');
}
