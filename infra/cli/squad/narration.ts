/** Turns a mission's events into lines for people to read. This module does no I/O. */
import {
  type ActivityKind,
  type MissionSummary,
  type MissionView,
  type SquadAgent,
  type TaskSummary,
  USER,
} from '#contracts';
import type { MissionEvent } from '../api/missions.ts';
import { inert, paint } from '../terminal/text.ts';
import type { Hints } from './hints.ts';
import { spendText } from './mission-text.ts';

const NAME_WIDTH = 13;
/** Spending is reported each time it passes another twentieth of the mission's budget or token limit. */
const SPEND_STEPS = 20;
const MISSION = 'mission';

export interface Line {
  /** An agent's name, or "mission". */
  who: string;
  /** The line's text, with control characters already escaped. */
  text: string;
  /** `needs_user` marks a line about something that waits for the user, such as a question or a pause. */
  tone: 'plain' | 'detail' | 'notable' | 'needs_user';
}

const ACTIVITY_TONES: Partial<Record<ActivityKind, Line['tone']>> = {
  said: 'plain',
  resumed: 'notable',
  lost: 'notable',
  delayed: 'notable',
  fresh_context: 'notable',
};
/** Tool calls that are not narrated, because their effect has its own event, which is narrated instead. */
const HAS_OWN_EVENT = /^(Created task|Spawned|Mailed|Asked the user:|Claimed|Completed|Gave up) /;
const STYLES = { plain: 'reset', detail: 'dim', notable: 'cyan', needs_user: 'yellow' } as const;

export function lineText({ who, text, tone }: Line): string {
  return `${paint('bold', who.padEnd(NAME_WIDTH))} ${paint(STYLES[tone], text)}`;
}

export class Narrator {
  readonly #hints: Hints;
  readonly #only: string | undefined;
  readonly #agents = new Map<string, SquadAgent>();
  readonly #tasks = new Map<string, TaskSummary>();
  #mission: MissionSummary | undefined;

  /** With `onlyAgentId`, only that agent's events and the mission's own changes are narrated. */
  constructor(hints: Hints, onlyAgentId?: string) {
    this.#hints = hints;
    this.#only = onlyAgentId;
  }

  /** Records the state of a mission that is joined midway. Returns the lines to show first, such as open questions. */
  catchUp(view: MissionView): Line[] {
    for (const agent of view.agents) this.#agents.set(agent.agentId, agent);
    for (const task of view.tasks) this.#tasks.set(task.taskId, task);
    return this.#missionChanged(view);
  }

  tell(event: MissionEvent): Line[] {
    switch (event.type) {
      case 'agora.squad.mission_changed':
        return this.#missionChanged(event.data.mission);
      case 'agora.squad.agent_changed':
        return this.#agentChanged(event.data.agent);
      case 'agora.squad.task_changed':
        return this.#taskChanged(event.data.task);
      case 'agora.squad.message_sent': {
        const { fromAgent, toAgent, priority, preview } = event.data.message;
        const text = `${priority === 'high' ? 'Urgent mail' : 'Mail'} to ${this.#nameOf(toAgent)}: ${preview}`;
        return this.#about(fromAgent, text, toAgent === USER ? 'notable' : 'plain', toAgent);
      }
      case 'agora.squad.checkpoint_saved': {
        const { agentId, phase, automatic } = event.data;
        return automatic
          ? this.#about(agentId, 'Automatic checkpoint', 'detail')
          : this.#about(agentId, `Checkpoint saved: ${phase}`, 'plain');
      }
      case 'agora.squad.file_changed': {
        const { path, size } = event.data;
        return this.#about(null, `File ${path}: ${size === null ? 'deleted' : `${size} bytes`}`, 'detail');
      }
      case 'agora.squad.activity': {
        const { agentId, kind, text } = event.data;
        if (kind === 'tool' && HAS_OWN_EVENT.test(text)) return [];
        return this.#about(agentId, text, ACTIVITY_TONES[kind] ?? 'detail');
      }
    }
  }

  #missionChanged(now: MissionSummary): Line[] {
    const before = this.#mission;
    this.#mission = now;
    const lines: Line[] = [];
    const say = (text: string, tone: Line['tone'], who = MISSION): void => {
      lines.push({ who: inert(who), text: inert(text), tone });
    };
    if (before && now.goalVersion > before.goalVersion) say('The goal was amended.', 'notable');
    for (const caveat of now.caveats) if (!before?.caveats.includes(caveat)) say(caveat, 'notable');
    if (before && spendStepOf(now) > spendStepOf(before)) say(`Spent ${spendText(now)}.`, 'detail');
    if (now.pause && now.pause.detail !== before?.pause?.detail) {
      say(`Paused. ${now.pause.detail}`, 'needs_user');
      say(`To go on: ${this.#hints.resumeMission(now)}`, 'needs_user');
    }
    if (before?.status === 'paused' && now.status === 'running') say('Going on.', 'notable');
    for (const { questionId, agentId, question } of now.questions) {
      if (before?.questions.some((asked) => asked.questionId === questionId) || !this.#shows(agentId))
        continue;
      say(`Asks you: ${question}`, 'needs_user', this.#nameOf(agentId));
      say(`To answer: ${this.#hints.answer(now.missionId, questionId)}`, 'needs_user');
    }
    return lines;
  }

  #agentChanged(agent: SquadAgent): Line[] {
    const { agentId, name, parentId } = agent;
    const before = this.#agents.get(agentId);
    this.#agents.set(agentId, agent);
    if (!before && parentId) return this.#about(parentId, `Spawned ${name} (${agentId})`, 'notable', agentId);
    if (!before)
      return this.#about(agentId, `Joined${agent.outside ? ' from outside' : ''} (${agentId})`, 'notable');
    const hasFailed = agent.status === 'error' && before.status !== 'error';
    return hasFailed ? this.#about(agentId, 'Stopped with an error.', 'notable') : [];
  }

  #taskChanged(task: TaskSummary): Line[] {
    const before = this.#tasks.get(task.taskId);
    this.#tasks.set(task.taskId, task);
    const isRewritten = before !== undefined && task.version > before.version;
    if (!isRewritten && before?.status === task.status && before.assignedTo === task.assignedTo) return [];
    const what = {
      pending: before ? 'Task is pending again' : 'New task',
      assigned: 'Was given the task',
      in_progress: 'Started the task',
      completed: 'Completed the task',
      failed: 'Failed the task',
      cancelled: 'Task cancelled',
    }[task.status];
    const text = `${isRewritten ? 'Task rewritten' : what}: ${task.title}`;
    return this.#about(task.assignedTo, text, 'plain', before?.assignedTo);
  }

  #about(agentId: string | null, text: string, tone: Line['tone'], otherId?: string | null): Line[] {
    if (!this.#shows(agentId) && !this.#shows(otherId)) return [];
    return [{ who: inert(agentId === null ? MISSION : this.#nameOf(agentId)), text: inert(text), tone }];
  }

  #shows(agentId: string | null | undefined): boolean {
    return this.#only === undefined || this.#only === agentId;
  }

  #nameOf(id: string): string {
    return this.#agents.get(id)?.name ?? id;
  }
}

function spendStepOf({ spentUsd, tokensUsed, limits }: MissionSummary): number {
  return Math.floor(SPEND_STEPS * Math.max(spentUsd / limits.maxBudgetUsd, tokensUsed / limits.maxTokens));
}
