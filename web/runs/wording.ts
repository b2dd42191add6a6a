/** The words that tournaments, exams and comparisons share. */
import { type ComparisonResult, type ComparisonView, verdictText } from '#contracts';

/** A score, in whole points and with a true minus sign. */
export function formatScore(points: number): string {
  return String(Math.round(points)).replace('-', '−');
}

/** A signed difference. One below a point is not rounded to 0, because its sign says whether a gap may be luck. */
export function formatDifference(points: number): string {
  const digits = Math.abs(points) < 1 ? { maximumSignificantDigits: 1 } : { maximumFractionDigits: 0 };
  // Rounding first keeps a floating-point error from showing as a difference.
  const rounded = Number(points.toFixed(3));
  return rounded.toLocaleString('en', { ...digits, signDisplay: 'exceptZero' }).replace('-', '−');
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
