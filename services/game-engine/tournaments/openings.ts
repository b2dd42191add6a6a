import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { COLUMNS } from '#contracts';
import { OPENINGS_V1 } from './openings-v1.ts';

const orders = new LRUCache<string, number[][]>({ max: 32 });

/** The k-th opening for a seed. Shorter openings come first, because they leave more of the game to the players. */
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

/** The seed of the built-in bots in one game. A retry has the same seed, and other entrants do not affect it. */
export function gameSeedOf(seed: number, k: number, agentX: string, agentO: string): number {
  return createHash('sha256').update(`${seed}:${k}:${agentX}:${agentO}`).digest().readUInt32BE();
}

/** Shuffles openings by SHA-256, which any language can reproduce. An odd hash mirrors the opening left to right. */
function orderOf(seed: number, lines: readonly string[]): number[][] {
  return lines
    .map((line) => ({ line, hash: createHash('sha256').update(`${seed}:${line}`).digest() }))
    .sort((a, b) => Buffer.compare(a.hash, b.hash))
    .map(({ line, hash }) =>
      [...line].map((digit) => (hash.readUInt8(31) % 2 ? COLUMNS - 1 - Number(digit) : Number(digit))),
    );
}
