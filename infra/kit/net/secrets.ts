import { createHash, timingSafeEqual } from 'node:crypto';

/** Compares in constant time, so timing reveals only the length of the expected secret. */
export function isSameSecret(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** What is stored in place of a secret. Secrets here are long and random, so a fast hash is enough. */
export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}
