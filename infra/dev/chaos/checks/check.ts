import { isDeepStrictEqual } from 'node:util';
import type { Journal } from '../journal.ts';
import type { Stores } from '../stores.ts';

export interface Evidence {
  journal: Journal;
  stores: Stores;
}

/** Gives a sentence for each breach. */
export type Check = (evidence: Evidence) => string[];

export function unless(holds: boolean, breach: string): string[] {
  return holds ? [] : [breach];
}

/** Says where two lists part, if they do. */
export function sameList(what: string, actual: readonly unknown[], expected: readonly unknown[]): string[] {
  const places = Array.from({ length: Math.max(actual.length, expected.length) }, (_, place) => place);
  const place = places.find((each) => !isDeepStrictEqual(plain(actual[each]), plain(expected[each])));
  return unless(
    place === undefined,
    `${what} differs at item ${place}, with ${actual.length} items where there should be ${expected.length}`,
  );
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

/** As it would arrive over a wire. */
function plain(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? null));
}
