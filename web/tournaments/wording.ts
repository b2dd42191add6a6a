/** The texts and number formats of the tournament pages. */
import { type Cost, costText, type TournamentFormat, type TournamentSummary } from '#contracts';
import { formatDuration, formatTotal } from '../ui/format.ts';

export const FORMAT_NAMES: Record<TournamentFormat, string> = {
  round_robin: 'Round robin',
  gauntlet: 'Gauntlet',
};

export function titleOf({ format, agents }: Pick<TournamentSummary, 'format' | 'agents'>): string {
  return format === 'gauntlet' ? `Gauntlet for ${agents[0]}` : `Round robin of ${agents.length}`;
}

export function formatSpend(cost: Cost): string {
  return costText(cost, formatTotal);
}

export function formatPoints(points: number): string {
  return points === 0.5 ? '½' : `${Math.floor(points)}${points % 1 ? '½' : ''}`;
}

/** Formats an estimated duration: to the second below two minutes, and to the minute above. */
export function formatRoughly(ms: number | null): string {
  if (ms === null) return 'unknown';
  const stepMs = ms < 120_000 ? 1000 : 60_000;
  return `about ${formatDuration(Math.max(1, Math.round(ms / stepMs)) * stepMs)}`;
}
