/** Latencies as a histogram whose buckets are 2% wide, so that a median is within 1.5% and needs no scan. */
import { countBy, sum } from 'es-toolkit';

const BUCKET_RATIO = 1.02;
const SHORTEST_MS = 0.01;

/** A count for each bucket in use. */
export type Histogram = Record<string, number>;

export function histogramOf(latenciesMs: readonly number[]): Histogram {
  return countBy(latenciesMs, (ms) =>
    Math.round(Math.log(Math.max(ms, SHORTEST_MS) / SHORTEST_MS) / Math.log(BUCKET_RATIO)),
  );
}

/** The median latency in milliseconds (the lower of two middle values), or null for an empty histogram. */
export function medianOf(histogram: Histogram): number | null {
  let remaining = sum(Object.values(histogram)) / 2;
  // This visits the buckets fastest first, because JavaScript lists whole-number keys in rising order.
  for (const [bucket, count] of Object.entries(histogram)) {
    remaining -= count;
    if (remaining <= 0 && count > 0)
      return Number((SHORTEST_MS * BUCKET_RATIO ** Number(bucket)).toPrecision(3));
  }
  return null;
}
