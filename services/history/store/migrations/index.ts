import type { Migrations } from '#kit/postgres';
import { up as matches } from './001-matches.ts';
import { up as gradings } from './002-gradings.ts';
import { up as tournaments } from './003-tournaments.ts';
import { up as tallies } from './004-tallies.ts';
import { up as listIndexes } from './005-list-indexes.ts';
import { up as gradedGames } from './006-graded-games.ts';
import { up as textChunks } from './007-text-chunks.ts';
import { up as replyFaults } from './008-reply-faults.ts';
import { up as recount } from './009-recount.ts';
import { up as storeMarks } from './010-store-marks.ts';
import { up as manifests } from './011-manifests.ts';
import { up as exams } from './012-exams.ts';
import { up as levels } from './013-levels.ts';

/** Applied in the order of their names, each once. A released migration never changes: add another. */
export const MIGRATIONS: Migrations = {
  '001-matches': { up: matches },
  '002-gradings': { up: gradings },
  '003-tournaments': { up: tournaments },
  '004-tallies': { up: tallies },
  '005-list-indexes': { up: listIndexes },
  '006-graded-games': { up: gradedGames },
  '007-text-chunks': { up: textChunks },
  '008-reply-faults': { up: replyFaults },
  '009-recount': { up: recount },
  '010-store-marks': { up: storeMarks },
  '011-manifests': { up: manifests },
  '012-exams': { up: exams },
  '013-levels': { up: levels },
};
