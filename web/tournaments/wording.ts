/** The texts and number formats of the tournament pages. */
import type { TournamentFormat, TournamentSummary } from '#contracts';

export const FORMAT_NAMES: Record<TournamentFormat, string> = {
  round_robin: 'Round robin',
  gauntlet: 'Gauntlet',
};

export function titleOf({
  format,
  agents,
  comparison,
}: Pick<TournamentSummary, 'format' | 'agents' | 'comparison'>): string {
  if (comparison) return `Games of ${agents.join(' against ')}`;
  return format === 'gauntlet' ? `Gauntlet for ${agents[0]}` : `Round robin of ${agents.length}`;
}

export function formatPoints(points: number): string {
  return points === 0.5 ? '½' : `${Math.floor(points)}${points % 1 ? '½' : ''}`;
}
