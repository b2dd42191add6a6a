import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { COLUMNS } from '#contracts';
import { OPENINGS_V1 } from './openings-v1.ts';

const orders = new LRUCache<string, number[][]>({ max: 32 });

/** A seed's k-th opening. The shortest are used up first, since they leave the most to the players. */
export function openingAt(seed: number, k: number): number[] {
  let place = k;
  for (const [tier, lines] of OPENINGS_V1.entries()) {
    if (place >= lines.length) {
      place -= lines.length;
      continue;
    }
    const key = `${seed} ${tier}`;
    const order = orders.get(key) ?? orderOf(seed, lines);
    orders.set(key, order);
    const opening = order[place];
    if (opening) return opening;
  }
  throw new RangeError(`There is no opening ${k}`);
}

/** Ordered by a hash, which anyone can repeat in any language. An odd hash mirrors the line, so no side is favoured. */
function orderOf(seed: number, lines: readonly string[]): number[][] {
  return lines
    .map((line) => ({ line, hash: createHash('sha256').update(`${seed}:${line}`).digest() }))
    .sort((a, b) => Buffer.compare(a.hash, b.hash))
    .map(({ line, hash }) =>
      [...line].map((digit) => (hash.readUInt8(31) % 2 ? COLUMNS - 1 - Number(digit) : Number(digit))),
    );
}
