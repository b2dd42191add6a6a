import { timingSafeEqual } from 'node:crypto';

/** How long it takes tells nothing of the expected secret but its length. */
export function isSameSecret(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}
