import { isDeepStrictEqual } from 'node:util';
import type { Journal } from '../journal.ts';
import type { Stores } from '../stores.ts';

export interface Evidence {
  journal: Journal;
  stores: Stores;
}

/** Checks one guarantee, and returns a sentence for each violation. */
export type Check = (evidence: Evidence) => string[];

export function unless(holds: boolean, breach: string): string[] {
  return holds ? [] : [breach];
}

/** Reports the first item at which two lists differ, if any. */
export function sameList(what: string, actual: readonly unknown[], expected: readonly unknown[]): string[] {
  const places = Array.from({ length: Math.max(actual.length, expected.length) }, (_, place) => place);
  const place = places.find((each) => !isDeepStrictEqual(plain(actual[each]), plain(expected[each])));
  return unless(
    place === undefined,
    `${what} differs at item ${place}, with ${actual.length} items where there should be ${expected.length}`,
  );
}

/** The value after a round trip through JSON. */
function plain(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? null));
}
