/** Builds the one-screen summary that `agora mission status` prints. This module does no I/O. */
import {
  hasMissionEnded,
  type MissionView,
  type RoleOffer,
  roleOf,
  type Spending,
  type SquadAgent,
  type SquadEvent,
  spendingSchema,
  taskStatusSchema,
} from '#contracts';
import { durationText, inert, paint, truncate } from '../terminal/text.ts';
import type { Hints } from './hints.ts';
import { statusText } from './mission-text.ts';

const MAX_RECENT = 5;
const MAX_FAILED = 3;
const MAX_LINE_CHARS = 160;

interface Wait {
  on: 'you' | 'provider' | 'runner' | 'agent';
  what: string;
  /** The command with which the user can end the wait. */
  remedy?: string;
}

interface StatusReport
  extends Pick<MissionView, 'missionId' | 'title' | 'status' | 'caveats' | 'result'>,
    Spending {
  /** The number of tasks with each status. */
  tasks: Record<string, number>;
  waitsFor: Wait[];
  /** The agents' latest activity, oldest first. */
  recent: { time: string; agent: string; text: string }[];
}

/** Builds the summary. `activity` must be the mission's recent events, newest first. */
export function statusReportOf(
  view: MissionView,
  roles: readonly RoleOffer[],
  activity: readonly SquadEvent[],
  hints: Hints,
): StatusReport {
  const { missionId, title, status, caveats, result } = view;
  const counts = taskStatusSchema.options.map(
    (each) => [each, view.tasks.filter((task) => task.status === each).length] as const,
  );
  const recent = activity.flatMap(({ type, time, data }) =>
    type === 'agora.squad.activity' && !['started', 'stopped'].includes(data.kind)
      ? [{ time, agent: nameOf(view, data.agentId), text: data.text }]
      : [],
  );
  return {
    missionId,
    title,
    status,
    ...spendingSchema.parse(view),
    caveats,
    result,
    tasks: Object.fromEntries(counts),
    waitsFor: hasMissionEnded(status) ? [] : waitsOf(view, roles, hints),
    recent: recent.slice(0, MAX_RECENT).toReversed(),
  };
}

export function statusReportText(
  { tasks, waitsFor, recent, result }: StatusReport,
  view: MissionView,
  now: number,
): string {
  const ago = (time: string): string => `${durationText(Math.max(0, now - Date.parse(time)))} ago`;
  const counts = Object.entries(tasks).flatMap(([status, count]) =>
    count > 0 ? `${count} ${status.replace('_', ' ')}` : [],
  );
  const failed = view.tasks.filter(({ status }) => status === 'failed').slice(-MAX_FAILED);
  const failures = failed.map(({ title, result }) => line(`${title}: ${result ?? 'no reason given'}`));
  const activity = recent.map(({ time, agent, text }) => line(`${ago(time)}, ${agent}: ${text}`));
  const waits = waitsFor.flatMap(({ what, remedy }) => [inert(what), ...(remedy ? [`  ${remedy}`] : [])]);
  const head = [
    paint('bold', inert(view.title)),
    `Mission ${view.missionId}, started ${ago(view.createdAt)}.`,
    statusText(view),
    ...view.caveats.map(inert),
    `Tasks: ${counts.join(', ') || 'none yet'}.`,
  ];
  return [
    head.join('\n'),
    ...section('Failed tasks', failures),
    ...section('Lately', activity),
    ...section('It waits for', waits),
    ...section('Its result, which `mission show` prints whole', result ? [line(result)] : []),
  ].join('\n\n');
}

function waitsOf(view: MissionView, roles: readonly RoleOffer[], hints: Hints): Wait[] {
  const questions = view.questions.map(
    ({ agentId, question, questionId }): Wait => ({
      on: 'you',
      what: `Your answer to ${nameOf(view, agentId)}: ${question}`,
      remedy: hints.answer(view.missionId, questionId),
    }),
  );
  if (view.pause) {
    const what = `You to resume it. ${view.pause.detail}`;
    return [{ on: 'you', what, remedy: hints.resumeMission(view) }, ...questions];
  }
  const waits = [...questions, ...view.agents.flatMap((agent) => waitOf(agent, view, roles, hints) ?? [])];
  if (waits.length > 0) return waits;
  const remedy = hints.mission('task', view.missionId, ' "what to do"');
  return [{ on: 'you', what: 'Something to do: no agent is at work.', remedy }];
}

function waitOf(
  agent: SquadAgent,
  view: MissionView,
  roles: readonly RoleOffer[],
  hints: Hints,
): Wait | null {
  const { name, status, parked, delay, outside, taskId } = agent;
  if (status === 'completed' || status === 'error') return null;
  if (parked)
    return { on: 'you', what: `You to resume ${name}, which is parked.`, remedy: hints.resumeAgent(agent) };
  if (delay)
    return { on: 'provider', what: `The provider of ${name}, until ${delay.until}. ${delay.reason}` };
  if (status === 'waiting') return null;
  if (status === 'idle' && !outside) {
    const problem = roles.find(({ role }) => role === roleOf(agent))?.problem;
    return { on: 'runner', what: `A runner for ${name}. ${problem ?? 'It is due to run.'}` };
  }
  const task = view.tasks.find((each) => each.taskId === taskId);
  return {
    on: 'agent',
    what: `${name}, which ${outside ? 'works from outside' : 'is at work'}${task ? ` on: ${task.title}` : '.'}`,
  };
}

function nameOf({ agents }: MissionView, id: string): string {
  return agents.find(({ agentId }) => agentId === id)?.name ?? id;
}

function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [[paint('bold', `${heading}:`), ...lines].join('\n  ')] : [];
}

function line(text: string): string {
  return truncate(inert(text), MAX_LINE_CHARS);
}
