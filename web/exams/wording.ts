/** The texts and number formats of the exam pages. */
import { capitalize } from 'es-toolkit';
import type { Theme } from '#contracts';

export function themeName(theme: Theme): string {
  return capitalize(theme);
}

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

export function formatRate(rate: number | null): string {
  return rate === null ? '–' : `${Number((100 * rate).toFixed(1))}%`;
}
