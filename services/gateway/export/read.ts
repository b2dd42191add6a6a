/** Streams an export from history. Memory holds only one page of matches, one match's events and one turn's texts. */
import {
  detailOf,
  EXPORT_MATCHES,
  type ExportedMatch,
  type ExportPage,
  type ExportPageRequest,
  type Moves,
  READ_EVENTS,
  READ_UNUSED_CALLS,
  type Turn,
} from '#contracts';
import type { Bus } from '#kit';
import { askOrThrow } from '../http/problems.ts';
import { withLongTexts } from '../readers/long-texts.ts';
import { readPages } from '../readers/read-pages.ts';

export interface ExportedTurn extends ExportedMatch {
  turn: Turn;
  /** The moves played before this turn. */
  position: Moves;
}

/** Returns the matches to export. It reads the first page before resolving, so that a failure can still get an HTTP status. */
export async function openMatches(
  bus: Bus,
  filters: ExportPageRequest,
): Promise<AsyncIterable<ExportedMatch>> {
  const read = (cursor?: string): Promise<ExportPage> =>
    askOrThrow(bus, EXPORT_MATCHES, { ...filters, cursor });
  let page = await read();
  return (async function* (): AsyncGenerator<ExportedMatch> {
    yield* page.items;
    while (page.next_cursor !== null) {
      page = await read(page.next_cursor);
      yield* page.items;
    }
  })();
}

export async function* turnsIn(
  bus: Bus,
  matches: AsyncIterable<ExportedMatch> | ExportedMatch[],
): AsyncGenerator<ExportedTurn> {
  for await (const exported of matches) {
    const { match, grading, has_unused_calls } = exported;
    const events = await readPages(bus, READ_EVENTS, match.id);
    const unused = has_unused_calls ? await readPages(bus, READ_UNUSED_CALLS, match.id) : [];
    const { turns, moves } = detailOf(events, unused, grading);
    for (const turn of turns)
      yield { ...exported, turn: await withLongTexts(bus, turn), position: moves.slice(0, turn.ply) };
  }
}
