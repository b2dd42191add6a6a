import { isDeepStrictEqual } from 'node:util';
import { type Result, refuse } from '#contracts';
import { type Bucket, pause } from '#kit';

const MAX_ATTEMPTS = 50;
const MAX_BACKOFF_MS = 20;

/** Updates a bucket entry by compare-and-set, calling `decide` again whenever another replica wrote first. */
export async function update<Value>(
  bucket: Bucket<Value>,
  name: string,
  decide: (current: Value | null) => Result<Value> | Promise<Result<Value>>,
): Promise<Result<Value>> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const entry = await bucket.get(name);
    const next = await decide(entry?.value ?? null);
    if (!next.ok || isDeepStrictEqual(next.value, entry?.value)) return next;
    if ((await bucket.replace(name, next.value, entry?.revision ?? 0)) !== null) return next;
    await pause(Math.random() * MAX_BACKOFF_MS);
  }
  return refuse(429, 'Too many requests came at once. Try again shortly.');
}
