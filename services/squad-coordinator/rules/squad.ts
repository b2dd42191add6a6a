/**
 * A mission with its agents and tasks, as an in-memory draft that the rules change. If they accept a change, the store
 * writes the difference and its events in one transaction. If they refuse, the draft is dropped.
 */
import {
  type ActivityKind,
  accept,
  DEFAULT_MISSION_ID,
  excerpt,
  hasMissionEnded,
  MAX_NOTE_CHARS,
  OPEN_TASK_STATUSES,
  type Refusal,
  type Result,
  refuse,
  type SquadEvent,
} from '#contracts';
import type { AgentRecord, CheckpointRecord, MessageRecord, MissionRecord, TaskRecord } from './records.ts';

type Unnumbered<Event> = Event extends SquadEvent
  ? { type: Event['type']; data: Omit<Event['data'], 'seq'> }
  : never;
export type PendingEvent = Unnumbered<SquadEvent>;

const MAX_NAMED_CHOICES = 30;

export interface Squad {
  now: Date;
  newId(): string;
  mission: MissionRecord;
  /**
   * All the mission's agents. The default mission only grows, so it has just the live ones and those that the loaded
   * tasks or the request name.
   */
  agents: AgentRecord[];
  tasks: TaskRecord[];
  sent: MessageRecord[];
  checkpoints: CheckpointRecord[];
  /** Events to publish that the store cannot derive from the changed records, such as lines of the activity feed. */
  events: PendingEvent[];
}

export function nextOrdinal({ mission }: Squad): number {
  return ++mission.lastOrdinal;
}

export function later({ now }: Squad, ms: number): Date {
  return new Date(now.getTime() + ms);
}

export function logActivity(squad: Squad, { agentId }: AgentRecord, kind: ActivityKind, text: string): void {
  const data = { agentId, kind, text: text.length > MAX_NOTE_CHARS ? excerpt(text, MAX_NOTE_CHARS) : text };
  squad.events.push({ type: 'agora.squad.activity', data });
}

export function isDefault({ mission }: Squad): boolean {
  return mission.missionId === DEFAULT_MISSION_ID;
}

export function isOpen(task: TaskRecord): boolean {
  return OPEN_TASK_STATUSES.includes(task.status);
}

export function isLive({ status }: AgentRecord): boolean {
  return status !== 'completed' && status !== 'error';
}

export function agentById({ agents }: Squad, agentId: string | null): AgentRecord | undefined {
  return agents.find((agent) => agent.agentId === agentId);
}

export function nameOf(squad: Squad, agentId: string): string {
  return agentById(squad, agentId)?.name ?? agentId;
}

export function openTasksOf({ tasks }: Squad, { agentId }: AgentRecord): TaskRecord[] {
  return tasks.filter((task) => task.assignedTo === agentId && isOpen(task));
}

/** Finds an agent by id or name. The refusal lists the valid choices. */
export function findAgent(squad: Squad, given: string, otherChoices: string[] = []): Result<AgentRecord> {
  const key = given.trim().toLowerCase();
  const agent = squad.agents.find(({ agentId, name }) => agentId === key || name === key);
  if (agent) return accept(agent);
  const choices = squad.agents.filter(isLive).map(({ name, agentId }) => `${name} (${agentId})`);
  return refuse(
    404,
    `There is no agent ${JSON.stringify(given)} in this mission. The valid ones are: ${listed([...otherChoices, ...choices])}.`,
  );
}

export function findTask(squad: Squad, taskId: string): Result<TaskRecord> {
  const task = squad.tasks.find((each) => each.taskId === taskId);
  if (task) return accept(task);
  const open = listed(squad.tasks.filter(isOpen).map(labelOf));
  return refuse(404, `There is no task ${taskId} in this mission. The open ones are: ${open}.`);
}

export function labelOf({ taskId, title }: TaskRecord): string {
  return `${taskId} (${JSON.stringify(title)})`;
}

export function listed(choices: readonly string[]): string {
  const more = choices.length - MAX_NAMED_CHOICES;
  return (
    [...choices.slice(0, MAX_NAMED_CHOICES), ...(more > 0 ? [`and ${more} more`] : [])].join(', ') || 'none'
  );
}

export function refusalIfEnded({ mission: { status } }: Squad): Refusal | null {
  return hasMissionEnded(status) ? refuse(409, `The mission has ended: it is ${status}.`) : null;
}
