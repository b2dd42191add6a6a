import {
  accept,
  type ExportPage,
  type ExportPageRequest,
  type Player,
  type Result,
  totalTokens,
} from '#contracts';
import { tallyOfCalls } from '../ratings/tally.ts';
import { printCursor } from '../store/cursor.ts';
import { type MatchRecord, readMatchRecords } from '../store/match-records.ts';
import { firstPageOf } from '../store/page-size.ts';
import type { Database } from '../store/tables.ts';
import { listMatches } from './list-matches.ts';

/** The most matches read for one page of an export: about as many graded matches as fit in `PAGE_BYTES`. */
const MAX_MATCHES_A_PAGE = 100;

type Item = ExportPage['items'][number];

export async function exportMatches(db: Database, request: ExportPageRequest): Promise<Result<ExportPage>> {
  const listed = await listMatches(db, { ...request, limit: MAX_MATCHES_A_PAGE });
  if (!listed.ok) return listed;
  const ids = listed.value.matches.map(({ id }) => id);
  const voided = new Set(listed.value.matches.filter((match) => match.voided).map(({ id }) => id));
  const records = await readMatchRecords(db, ids);
  const items = firstPageOf(records.map((record) => itemOf(record, voided.has(record.match.id))));
  const last = items.at(-1);
  const isCutShort = last && items.length < ids.length;
  return accept({ items, next_cursor: isCutShort ? printCursor(last.match) : listed.value.next_cursor });
}

function itemOf(record: MatchRecord, voided: boolean): Item {
  const { match, grading, unused } = record;
  return {
    match: { ...match, voided },
    grading,
    has_unused_calls: unused.length > 0,
    X: sideOf(record, 'X'),
    O: sideOf(record, 'O'),
  };
}

function sideOf({ configurations, calls, unused }: MatchRecord, player: Player): Item[Player] {
  const own = [...calls, ...unused].filter((call) => call.player === player);
  const { usage, spend } = tallyOfCalls(own);
  return {
    configuration: configurations?.[player] ?? null,
    models: [...new Set(own.flatMap(({ model }) => model ?? []))],
    spend,
    tokens: usage.unmetered === 0 ? totalTokens(own.flatMap(({ tokens }) => tokens ?? [])) : null,
  };
}
