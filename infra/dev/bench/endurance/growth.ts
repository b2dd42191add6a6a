/**
 * Decides whether memory keeps growing. Garbage and running work only raise a reading, so each window of time is
 * judged by its lowest reading, its floor. A filling cache raises the floor once or twice; a leak keeps raising it.
 */
const WARM_UP_SHARE = 0.25;
const WINDOWS = 5;
/** How many of the four steps between windows must be rises for growth to count as a leak. */
const RISES_OF_A_LEAK = 3;

export const MIN_READINGS = Math.ceil(WINDOWS / (1 - WARM_UP_SHARE));

/** The lowest of evenly spaced readings, in each of the equal windows that follow the warm-up. */
export function floorsOf(readings: readonly number[]): number[] {
  if (readings.length < MIN_READINGS)
    throw new RangeError(`${readings.length} readings are too few to judge.`);
  const warm = readings.slice(Math.floor(readings.length * WARM_UP_SHARE));
  const edge = (window: number): number => Math.floor((warm.length * window) / WINDOWS);
  return Array.from({ length: WINDOWS }, (_, window) =>
    Math.min(...warm.slice(edge(window), edge(window + 1))),
  );
}

/** Whether enough floors are rises to mean a leak. A rise exceeds every earlier floor by more than `noise`. */
export function keepsGrowing(floors: readonly number[], noise: number): boolean {
  const rises = floors.filter(
    (floor, window) => window > 0 && floor > Math.max(...floors.slice(0, window)) + noise,
  );
  return rises.length >= RISES_OF_A_LEAK;
}
