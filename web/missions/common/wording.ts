/** The texts and number formats of the mission pages. */
import {
  COORDINATOR,
  costOfSpending,
  costText,
  type MissionSummary,
  type MissionView,
  type Role,
  type Spending,
  USER,
} from '#contracts';
import { formatTotal } from '../../ui/format.ts';

export const MISSIONS_PAGE = {
  title: 'Missions',
  summary: 'Give a goal to a Director, who hands its parts to a squad of Specialists.',
  what: 'missions',
  lockedTitle: 'Missions are private',
  lockedText: "Only the operator can see missions' goals, mail and files.",
};

export const ROLE_NAMES: Record<Role, string> = {
  director: 'Director',
  researcher: 'Researcher',
  writer: 'Writer',
  analyst: 'Analyst',
  general: 'General',
};

/** The display name of a message's sender or recipient, or of a file's author. */
export function nameOf({ agents }: Pick<MissionView, 'agents'>, id: string): string {
  if (id === USER) return 'you';
  if (id === COORDINATOR) return 'Agora';
  return agents.find(({ agentId }) => agentId === id)?.name ?? id.slice(0, 8);
}

const LIMIT_WORDS: Record<string, string> = {
  maxBudgetUsd: 'the budget',
  maxTokens: 'the token limit',
  maxAgents: 'the agent limit',
  maxTurns: 'the turn limit',
};

/** Rewords a message from the coordinator for the page: `maxTokens` becomes "the token limit", and $1.5 becomes $1.50. */
export function rewordLimits(detail: string): string {
  return detail
    .replace(/\bmax[A-Z]\w+/g, (name) => LIMIT_WORDS[name] ?? name)
    .replace(/\$\d+\.\d\b/g, (amount) => `${amount}0`);
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export function formatCompact(count: number): string {
  return compact.format(count);
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const [amount, unit] = bytes < 1024 ** 2 ? [bytes / 1024, 'KB'] : [bytes / 1024 ** 2, 'MB'];
  return `${Number(amount.toFixed(1))} ${unit}`;
}

const timeFormat = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const dayFormat = new Intl.DateTimeFormat(undefined, {
  day: 'numeric',
  month: 'short',
  hour: 'numeric',
  minute: 'numeric',
});

/** Formats a time from today with seconds, and any other time with its date. */
export function formatTimestamp(iso: string): string {
  const date = new Date(iso);
  return (date.toDateString() === new Date().toDateString() ? timeFormat : dayFormat).format(date);
}

/** The spend of a mission, or of one of its agents. */
export function formatMissionSpend(mission: MissionSummary, account: Spending = mission): string {
  return costText(costOfSpending(account, mission), formatTotal);
}
