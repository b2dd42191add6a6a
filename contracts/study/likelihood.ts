/**
 * The likelihood-ratio interval for the mean of paired differences, each between -1 and 1. Unlike a normal interval,
 * it allows for outcomes that have not been seen yet, so it stays honest when two agents almost always agree.
 */
import { sum, sumBy } from 'es-toolkit';

/** How often A's score minus B's was -1, -½, 0, ½ and 1. Only a pair of games can give a half. */
export type Pentanomial = [number, number, number, number, number];

const DIFFERENCES = [-1, -0.5, 0, 0.5, 1];
const BISECTIONS = 24;

export function noPairs(): Pentanomial {
  return [0, 0, 0, 0, 0];
}

export function withDifference(counts: Pentanomial, difference: number): Pentanomial {
  return counts.map((count, place) => count + Number(DIFFERENCES[place] === difference)) as Pentanomial;
}

/** The means for which twice the log-likelihood ratio is at most `threshold`, which is the square of a z-value. */
export function likelihoodInterval(counts: Pentanomial, threshold: number): [low: number, high: number] {
  const corrected = threshold * smallSampleFactor(sum(counts) - counts[2]);
  return [-upperBound([...counts].reverse(), corrected), upperBound(counts, corrected)];
}

/** A correction of Bartlett's kind. Without it, the ratio overstates the evidence in a few pairs that are not ties. */
function smallSampleFactor(untied: number): number {
  return 1 + 1.5 / (untied + 1);
}

export function meanDifference(counts: Pentanomial): number {
  return sumBy(DIFFERENCES, (difference, place) => difference * (counts[place] ?? 0)) / (sum(counts) || 1);
}

/**
 * The largest mean of any distribution that is close enough to the counts in Kullback-Leibler divergence. By duality,
 * that is the minimum over v > 1 of v - exp(mean(log(v - x)) - divergence), which is convex in v.
 */
function upperBound(counts: readonly number[], threshold: number): number {
  const pairs = sum(counts);
  const divergence = threshold / (2 * pairs);
  let [from, to, bound] = [0, 1, 1];
  // Bisect on 1 / v, by the sign of the slope.
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (from + to) / 2;
    let [logs, inverses] = [0, 0];
    for (let place = 0; place < counts.length; place++) {
      const count = counts[place];
      if (!count) continue;
      const distance = 1 / middle - (DIFFERENCES[place] ?? 0);
      logs += count * Math.log(distance);
      inverses += count / distance;
    }
    const shrunk = Math.exp(logs / pairs - divergence);
    bound = Math.min(bound, 1 / middle - shrunk);
    if (shrunk * inverses < pairs) from = middle;
    else to = middle;
  }
  return bound;
}
