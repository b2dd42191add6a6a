/** The totals behind the leaderboards. A row's `scope` says which leaderboard it belongs to. */
import { groupBy } from 'es-toolkit';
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

/** A game's result, grading or tactical moves. What it adds to the variance of a rating depends on how many identical games were played. */
export type RepeatableGame = { players: Record<Player, string> } & (
  | { result: GameResult }
  | { choices: Record<Player, Choices> }
  | { tactics: Record<Player, Choices> }
);

/** The change in a scope's totals when the number of copies of a game goes from `before` to `after`. */
export function changeInTotals(scope: string, game: RepeatableGame, before: number, after: number): Totals {
  const { players } = game;
  if ('result' in game) {
    const results = changeInResults(game.result, before, after);
    return { meetings: [{ scope, player_a: players.X, player_b: players.O, results }], tallies: [] };
  }
  const [field, choices] = 'choices' in game ? ['choices', game.choices] : ['tactics', game.tactics];
  const tallies = (['X', 'O'] as const).map((side) => ({
    scope,
    player: players[side],
    tally: { ...EMPTY_TALLY, [field]: changeInChoices(choices[side], before, after) },
  }));
  return { meetings: [], tallies };
}

/** Adds totals together, leaving one row for each scope and player, or scope and pair of players. */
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
  const groups = groupBy(rows, (row) => JSON.stringify(key.map((column) => row[column])));
  return Object.values(groups).map((group) => group.reduce(add));
}
