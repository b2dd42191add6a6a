/** Axes that end on round numbers. */

export interface Scale {
  ticks: number[];
  /** From 0 at the first tick to 1 at the last. */
  at: (value: number) => number;
}

const MIN_RATING_SPAN = 100;
const ROUND_STEPS = [1, 2, 2.5, 5, 10];

/** Holds every interval, in about this many steps. */
export function ratingScale(intervals: readonly { low: number; high: number }[], steps: number): Scale {
  const low = Math.min(...intervals.map((interval) => interval.low));
  const high = Math.max(...intervals.map((interval) => interval.high));
  const rough = Math.max(high - low, MIN_RATING_SPAN) / steps;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * (ROUND_STEPS.find((round) => round * unit >= rough) ?? 10);
  const first = Math.floor(low / step);
  const last = Math.max(Math.ceil(high / step), first + 1);
  return {
    ticks: wholeNumbers(first, last).map((count) => count * step),
    at: (rating) => (rating / step - first) / (last - first),
  };
}

/** Logarithmic, over whole powers of ten. Every cost is above zero, and there is at least one. */
export function costScale(costs: readonly number[]): Scale {
  const first = Math.floor(Math.log10(Math.min(...costs)));
  const last = Math.max(Math.ceil(Math.log10(Math.max(...costs))), first + 1);
  return {
    ticks: wholeNumbers(first, last).map((power) => Number(`1e${power}`)),
    at: (cost) => (Math.log10(cost) - first) / (last - first),
  };
}

function wholeNumbers(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, place) => first + place);
}
