/** The words that tournaments, exams and comparisons share. */
import type { ComparisonResult, Verdict } from '#contracts';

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

export interface Comparison extends ComparisonResult {
  /** A, then B. */
  agents: readonly string[];
}

/** A comparison's verdict as a sentence. */
export function verdictOf({ verdict, agents: [a, b], margin }: Comparison, isOver: boolean): string {
  const sentences: Record<Verdict, string> = {
    better: `${a} is better than ${b}`,
    worse: `${a} is worse than ${b}`,
    same: `${a} and ${b} are the same, within ${margin} points`,
    undecided: isOver ? 'Undecided' : 'No verdict yet',
  };
  return sentences[verdict];
}
