import { timingSafeEqual } from 'node:crypto';

/** Compares in constant time, so timing reveals only the length of the expected secret. */
export function isSameSecret(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}
