/** Writes the context packet: the text that tells an agent its goal, tasks, checkpoint and mail when a turn opens. */
import { excerpt, PREVIEW_CHARS, TOOL_PAGE_CHARS } from '#contracts';
import { spentText } from './limits.ts';
import type { AgentRecord, CheckpointRecord, MessageRecord, TaskRecord } from './records.ts';
import { isDefault, isOpen, listed, nameOf, type Squad } from './squad.ts';
import { dependenciesOf } from './task-graph.ts';

const MAX_BOARD_ROWS = 50;

export interface Inbox {
  /** The most urgent of the messages, of which there are `count` in all. */
  messages: MessageRecord[];
  count: number;
}

export interface Packet {
  /** True if the agent must be told everything, and false if its conversation still holds its earlier turns. */
  isWhole: boolean;
  hasNewGoal: boolean;
  tasks: TaskRecord[];
  /** The results of the tasks that `tasks` depend on, by task id. Only for tasks that the agent is shown afresh. */
  inputs: Map<string, string>;
  checkpoint: CheckpointRecord | null;
  files: string[];
  inbox: Inbox;
}

export function packetText(squad: Squad, agent: AgentRecord, packet: Packet): string {
  const { isWhole, hasNewGoal, tasks, inputs, checkpoint, files, inbox } = packet;
  return [
    isWhole && `Your name in this squad is ${agent.name}.`,
    (isWhole || hasNewGoal) && !isDefault(squad) && section('The goal of the mission', goalText(squad)),
    isWhole && isDefault(squad) && 'This squad has no Director. If you need a decision, use askUser.',
    checkpoint && section('Resuming from checkpoint', checkpointText(checkpoint)),
    ...tasks.map((task) => section('Your task', taskText(squad, task, inputs))),
    agent.type === 'director' && section('The squad', boardText(squad)),
    files.length > 0 && section("The mission's files", listed(files.map((path) => JSON.stringify(path)))),
    inbox.count > 0 ? section('Mail', noticeLines(squad, inbox)) : 'You have no new mail. Go on.',
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function noticeLines(squad: Squad, { messages, count }: Inbox): string {
  const lines = messages.map(
    ({ fromAgent, type, messageId, priority, content }) =>
      `[MAIL] From: ${nameOf(squad, fromAgent)} | Subject: ${type} | ID: ${messageId} | Priority: ${priority} | ${JSON.stringify(excerpt(content, PREVIEW_CHARS))}`,
  );
  const more = count - messages.length;
  return [...lines, ...(more > 0 ? [`There are ${more} more. checkInbox lists them.`] : [])].join('\n');
}

function section(title: string, body: string): string {
  return `## ${title}\n${body}`;
}

/** Quotes every line, so that text from users and agents cannot pose as one of the packet's headings or notices. */
function quoted(text: string): string {
  return `> ${text.replace(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/g, '\n> ')}`;
}

function goalText({ mission }: Squad): string {
  const amendments = mission.amendments.map(
    ({ text }, index) =>
      `Amendment ${index + 1}, which holds wherever it differs from the above:\n${quoted(text)}`,
  );
  return [quoted(mission.goal), ...amendments].join('\n');
}

function checkpointText({ summary, resumePointer }: CheckpointRecord): string {
  return `What is completed here has taken effect. Do not do it again.\n${JSON.stringify({ summary, resumePointer })}`;
}

function taskText(squad: Squad, task: TaskRecord, inputs: Packet['inputs']): string {
  const share = Math.floor(TOOL_PAGE_CHARS / Math.max(1, inputs.size));
  const results = dependenciesOf(squad, task).map(({ taskId, title }) => {
    const about = `It builds on task ${taskId}, ${JSON.stringify(title)}`;
    const result = inputs.get(taskId);
    if (result === undefined) return `${about}.`;
    const extent = result.length > share ? 'begins like this (getTask gives all of it)' : 'is';
    return `${about}, whose result ${extent}:\n${quoted(result.slice(0, share))}`;
  });
  const head = `Task ${task.taskId} (version ${task.version}, ${task.status}): ${JSON.stringify(task.title)}`;
  return [head, quoted(task.description), ...results].join('\n');
}

function boardText(squad: Squad): string {
  const { limits, tokensUsed, turnsUsed, agentCount, goalVersion } = squad.mission;
  const tasks = openFirst(squad.tasks);
  const rows = tasks.slice(0, MAX_BOARD_ROWS).map((task) => {
    const owner = task.assignedTo ? `, ${nameOf(squad, task.assignedTo)}` : '';
    const stale = task.goalVersion < goalVersion ? ', written before the last amendment' : '';
    return `- ${task.taskId} (${task.status}${owner}${stale}): ${JSON.stringify(task.title)}`;
  });
  const agents = squad.agents.map(
    ({ name, status, outside }) => `${name} (${outside ? 'outside, ' : ''}${status})`,
  );
  return [
    `Used: ${spentText(squad.mission, 2)} of $${limits.maxBudgetUsd}, ${tokensUsed} of ${limits.maxTokens} tokens, ${agentCount} of ${limits.maxAgents} agents, ${turnsUsed} of ${limits.maxTurns} turns.`,
    `Agents: ${listed(agents)}.`,
    tasks.length > 0 ? 'Tasks:' : 'There are no tasks yet.',
    ...rows,
    ...(tasks.length > rows.length ? [`And ${tasks.length - rows.length} more. listTasks lists them.`] : []),
  ].join('\n');
}

export function openFirst(tasks: readonly TaskRecord[]): TaskRecord[] {
  return [...tasks.filter(isOpen), ...tasks.filter((task) => !isOpen(task)).reverse()];
}
