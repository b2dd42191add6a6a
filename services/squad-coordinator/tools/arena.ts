/** The tools for Specialists to read Connect Four results. They never show prompts, raw replies or a fault's text. */
import {
  ANALYSE,
  accept,
  boardText,
  LIST_MATCHES,
  type MatchEvent,
  type MatchSummary,
  playerAt,
  READ_EVENTS,
  READ_GRADING,
  READ_LEADERBOARD,
  type Result,
  refuse,
  type SquadToolInput,
  summaryOf,
} from '#contracts';
import { ask, type Bus } from '#kit';
import { matchLine, matchReport, ratingLine } from './arena-views.ts';
import { listPage } from './tool.ts';

const DEFAULT_MATCHES = 20;

type ArenaToolName = 'getLeaderboard' | 'listMatches' | 'getMatch' | 'analyzePosition';

export const ARENA_TOOLS: {
  [Name in ArenaToolName]: (bus: Bus, input: SquadToolInput<Name>) => Promise<Result<unknown>>;
} = {
  async getLeaderboard(bus, { offset }): Promise<Result<unknown>> {
    const ratings = await ask(bus, READ_LEADERBOARD, {});
    if (!ratings.ok) return ratings;
    const { items: agents, nextOffset } = listPage(ratings.value.map(ratingLine), offset);
    return accept({
      note:
        ratings.value.length === 0
          ? 'No rated match between two agents has been played yet.'
          : 'Elo, best first, comparable only within a group. Accuracy is the share of best moves among those that mattered.',
      agents,
      leftOut: ratings.value.length - agents.length,
      nextOffset,
    });
  },

  async listMatches(bus, { agent, cursor, limit = DEFAULT_MATCHES }): Promise<Result<unknown>> {
    const page = await ask(bus, LIST_MATCHES, { agent, cursor, limit });
    if (!page.ok) return page;
    const matches = listPage(page.value.matches.map(matchLine)).items;
    // Only the history service can make a cursor, so a page that is too long is fetched again with a lower limit.
    return matches.length < page.value.matches.length
      ? ARENA_TOOLS.listMatches(bus, { agent, cursor, limit: matches.length })
      : accept({ matches, nextCursor: page.value.next_cursor });
  },

  async getMatch(bus, { matchId }): Promise<Result<unknown>> {
    const [match, grading] = await Promise.all([
      readSummary(bus, matchId),
      ask(bus, READ_GRADING, { match_id: matchId }),
    ]);
    if (!match.ok) return match;
    return grading.ok ? accept(matchReport(match.value, grading.value)) : grading;
  },

  async analyzePosition(bus, { moves }): Promise<Result<unknown>> {
    const analysis = await ask(bus, ANALYSE, { moves, distance: false });
    if (!analysis.ok) return analysis;
    return accept({
      note: 'Values are for the player to move, under perfect play. The board has its top row first.',
      toMove: playerAt(moves.length),
      value: analysis.value.value,
      columns: Object.fromEntries(analysis.value.columns.map((value, column) => [column, value ?? 'full'])),
      board: boardText(moves).split('\n'),
    });
  },
};

async function readSummary(bus: Bus, matchId: string): Promise<Result<MatchSummary>> {
  let last: MatchEvent | undefined;
  for (let offset = 0, more = true; more; ) {
    const page = await ask(bus, READ_EVENTS, { match_id: matchId, offset });
    if (!page.ok) return page;
    last = page.value.items.at(-1) ?? last;
    offset += page.value.items.length;
    more = page.value.more;
  }
  return last
    ? accept(summaryOf(last))
    : refuse(404, `There is no match ${matchId}. listMatches gives the ids.`);
}
