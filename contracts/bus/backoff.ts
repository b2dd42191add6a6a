/** The wait before a retry: `firstMs` after the first failure, doubled after each further one, up to `maxMs`. */
export function exponentialBackoffMs(failures: number, firstMs: number, maxMs: number = Infinity): number {
  return Math.min(firstMs * 2 ** (failures - 1), maxMs);
}
