/**
 * Every game counts in an estimate. Identical games are not independent, though, so they count as one cluster in
 * its interval. What a game adds therefore depends on how many copies of it there already are.
 */
import { type Choices, repeatedChoices } from './accuracy.ts';
import { addCounts, negated } from './tally.ts';

/** A forfeit within this many moves has so few forms that independent games coincide by chance. */
export const EARLY_FORFEIT_MOVES = 4;

/** The games of two players on given sides: by who won them, and what their repeats amount to. */
export type Results = Record<'X' | 'O' | 'draw' | 'distinct' | 'variance', number>;

export interface GameResult {
  winner: 'X' | 'O' | 'draw';
  isEarlyForfeit: boolean;
}

export function repeatedResults({ winner, isEarlyForfeit }: GameResult, copies: number): Results {
  const variance = isEarlyForfeit ? copies : copies ** 2;
  return { X: 0, O: 0, draw: 0, [winner]: copies, distinct: Number(copies > 0), variance };
}

/** What must be added when a game's copies go from one number to another. */
export function changeInResults(game: GameResult, before: number, after: number): Results {
  return addCounts(repeatedResults(game, after), negated(repeatedResults(game, before)));
}

export function changeInChoices(once: Choices, before: number, after: number): Choices {
  return addCounts(repeatedChoices(once, after), negated(repeatedChoices(once, before)));
}
