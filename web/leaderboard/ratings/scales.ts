/** Axes with round ticks. */
import { range } from 'es-toolkit';
import type { Scale } from '../../ui/interval-bar.tsx';

const MIN_RATING_SPAN = 100;
const RATING_MARGIN = 1.06;
const ROUND_STEPS = [1, 2, 2.5, 5, 10];

/** A scale that covers every interval with a small margin, and has at most `steps` gaps between its ticks. */
export function ratingScale(intervals: readonly { low: number; high: number }[], steps: number): Scale {
  const low = Math.min(...intervals.map((interval) => interval.low));
  const high = Math.max(...intervals.map((interval) => interval.high));
  const span = Math.max((high - low) * RATING_MARGIN, MIN_RATING_SPAN);
  const start = (low + high - span) / 2;
  const rough = span / steps;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * (ROUND_STEPS.find((round) => round * unit >= rough) ?? 10);
  return {
    ticks: range(Math.ceil(start / step), Math.floor((start + span) / step) + 1).map((n) => n * step),
    at: (rating) => (rating - start) / span,
  };
}

/** A logarithmic scale between whole powers of ten. `costs` must not be empty, and each must be above zero. */
export function costScale(costs: readonly number[]): Scale {
  const first = Math.floor(Math.log10(Math.min(...costs)));
  const last = Math.max(Math.ceil(Math.log10(Math.max(...costs))), first + 1);
  return {
    ticks: range(first, last + 1).map((power) => Number(`1e${power}`)),
    at: (cost) => (Math.log10(cost) - first) / (last - first),
  };
}
