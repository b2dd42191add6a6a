/** The words that tournaments, exams and comparisons share. */
import { type ComparisonResult, type ComparisonView, verdictText } from '#contracts';

/** A score or a difference of scores, in whole points and with a true minus sign. */
export function formatScore(points: number): string {
  return String(Math.round(points)).replace('-', '−');
}

export function formatDifference(points: number): string {
  return Math.round(points) > 0 ? `+${formatScore(points)}` : formatScore(points);
}

export function formatRange({ low, high }: { low: number; high: number }, format = formatScore): string {
  return `${format(low)} to ${format(high)}`;
}

export interface Comparison extends ComparisonResult, Pick<ComparisonView, 'elo'> {
  /** A, then B. */
  agents: readonly string[];
}

/** A comparison's verdict as a sentence. */
export function verdictOf({ verdict, agents }: Comparison, isOver: boolean): string {
  return verdict === 'undecided' && !isOver ? 'No verdict yet' : verdictText(verdict, agents);
}
