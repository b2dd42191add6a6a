/**
 * Handles identical games. Each counts in a rating, but they are not independent, so the rating's interval treats
 * them as one cluster. What a game adds to the totals therefore depends on how many copies are already counted.
 */
import { type Choices, repeatedChoices } from './accuracy.ts';
import { addCounts, negated } from './tally.ts';

/** Forfeits within this many moves often look identical by chance, so they are treated as independent games. */
export const EARLY_FORFEIT_MOVES = 4;

/** Counts of two players' games on given sides: wins by side, draws, distinct games, and the variance of the score. */
export type Results = Record<'X' | 'O' | 'draw' | 'distinct' | 'variance', number>;

export interface GameResult {
  winner: 'X' | 'O' | 'draw';
  isEarlyForfeit: boolean;
}

export function repeatedResults({ winner, isEarlyForfeit }: GameResult, copies: number): Results {
  const variance = isEarlyForfeit ? copies : copies ** 2;
  return { X: 0, O: 0, draw: 0, [winner]: copies, distinct: Number(copies > 0), variance };
}

/** The change in the results when the number of copies of a game goes from `before` to `after`. */
export function changeInResults(game: GameResult, before: number, after: number): Results {
  return addCounts(repeatedResults(game, after), negated(repeatedResults(game, before)));
}

export function changeInChoices(once: Choices, before: number, after: number): Choices {
  return addCounts(repeatedChoices(once, after), negated(repeatedChoices(once, before)));
}
