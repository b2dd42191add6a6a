/** A tournament, in words. */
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

/** A forecast, no finer than it can be trusted. */
export function formatRoughly(ms: number | null): string {
  if (ms === null) return 'unknown';
  const stepMs = ms < 120_000 ? 1000 : 60_000;
  return `about ${formatDuration(Math.max(1, Math.round(ms / stepMs)) * stepMs)}`;
}

/** Who heads the standings. Null before the first result. */
export function leadOf({
  standings,
  status,
}: Pick<TournamentSummary, 'standings' | 'status'>): string | null {
  const best = standings[0]?.score ?? null;
  if (best === null) return null;
  const leaders = standings.filter(({ score }) => score === best).map(({ agent }) => agent);
  if (leaders.length > 1)
    return `${leaders.length === 2 ? leaders.join(' and ') : `${leaders.length} agents`} share first place`;
  return `${leaders[0]} ${{ running: 'leads', paused: 'leads', finished: 'won', cancelled: 'led' }[status]}`;
}
