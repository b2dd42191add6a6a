/** The totals that a leaderboard is made from, by scope, and how they are added up. */
import type { Player } from '#contracts';
import type { Choices } from './accuracy.ts';
import type { Meeting } from './leaderboard.ts';
import { changeInChoices, changeInResults, type GameResult } from './repeats.ts';
import { addCounts, addTallies, EMPTY_TALLY, type Tally } from './tally.ts';

export interface ScopedTally {
  scope: string;
  player: string;
  tally: Tally;
}
export type ScopedMeeting = Meeting & { scope: string };

export interface Totals {
  meetings: ScopedMeeting[];
  tallies: ScopedTally[];
}

/** A game's result or its grading: the parts whose weight depends on how often the game was played. */
export type RepeatableGame = { players: Record<Player, string> } & (
  | { result: GameResult }
  | { choices: Record<Player, Choices> }
);

/** What must be added to a scope when a game's copies in it go from one number to another. */
export function changeInTotals(scope: string, game: RepeatableGame, before: number, after: number): Totals {
  const { players } = game;
  if ('result' in game) {
    const results = changeInResults(game.result, before, after);
    return { meetings: [{ scope, player_a: players.X, player_b: players.O, results }], tallies: [] };
  }
  const tallies = (['X', 'O'] as const).map((side) => ({
    scope,
    player: players[side],
    tally: { ...EMPTY_TALLY, choices: changeInChoices(game.choices[side], before, after) },
  }));
  return { meetings: [], tallies };
}

/** One row for each key. */
export function sumTotals(parts: readonly Totals[]): Totals {
  return {
    meetings: sumBy(
      parts.flatMap(({ meetings }) => meetings),
      ['scope', 'player_a', 'player_b'],
      (a, b) => ({ ...a, results: addCounts(a.results, b.results) }),
    ),
    tallies: sumBy(
      parts.flatMap(({ tallies }) => tallies),
      ['scope', 'player'],
      (a, b) => ({ ...a, tally: addTallies(a.tally, b.tally) }),
    ),
  };
}

function sumBy<Row>(rows: readonly Row[], key: readonly (keyof Row)[], add: (a: Row, b: Row) => Row): Row[] {
  const totals = new Map<string, Row>();
  for (const row of rows) {
    const id = JSON.stringify(key.map((column) => row[column]));
    const total = totals.get(id);
    totals.set(id, total ? add(total, row) : row);
  }
  return [...totals.values()];
}
