import type { Migration } from 'kysely';
import * as matches from './001-matches.ts';
import * as gradings from './002-gradings.ts';
import * as tournaments from './003-tournaments.ts';
import * as tallies from './004-tallies.ts';
import * as listIndexes from './005-list-indexes.ts';
import * as gradedGames from './006-graded-games.ts';

/** Applied in the order of their names, each once. A released migration never changes: add another. */
export const MIGRATIONS: Record<string, Migration> = {
  '001-matches': matches,
  '002-gradings': gradings,
  '003-tournaments': tournaments,
  '004-tallies': tallies,
  '005-list-indexes': listIndexes,
  '006-graded-games': gradedGames,
};
