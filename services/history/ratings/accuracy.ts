/** Accuracy with the game as the unit of sampling, since the moves within one are not independent. */
import type { MoveGrade } from '#contracts';
import { Z_95 } from './bradley-terry.ts';

/** Sums over a player's distinct games, from which accuracy and its interval follow. Only moves that mattered count. */
export type Choices = Record<
  | 'games'
  | 'distinctMoves'
  | 'mattered'
  | 'best'
  | 'blunders'
  | 'matteredSquared'
  | 'bestSquared'
  | 'bestByMattered',
  number
>;

/** The sums for one player's moves in one game. */
export function choicesOf(grades: readonly Pick<MoveGrade, 'grade' | 'mattered'>[]): Choices {
  const choices = grades.filter((move) => move.mattered);
  const mattered = choices.length;
  const best = choices.filter(({ grade }) => grade === 'best').length;
  return {
    games: Number(mattered > 0),
    distinctMoves: mattered,
    mattered,
    best,
    blunders: choices.filter(({ grade }) => grade === 'blunder').length,
    matteredSquared: mattered ** 2,
    bestSquared: best ** 2,
    bestByMattered: best * mattered,
  };
}

/** The sums for a game that was played `copies` times. Each copy counts in the accuracy, but all are one sample. */
export function repeatedChoices(once: Choices, copies: number): Choices {
  const isPlayed = Number(copies > 0);
  return {
    games: once.games * isPlayed,
    distinctMoves: once.distinctMoves * isPlayed,
    mattered: once.mattered * copies,
    best: once.best * copies,
    blunders: once.blunders * copies,
    matteredSquared: once.matteredSquared * copies ** 2,
    bestSquared: once.bestSquared * copies ** 2,
    bestByMattered: once.bestByMattered * copies ** 2,
  };
}

/** The share of best moves, with Wilson's 95% interval. Null when no move mattered. */
export function accuracyOf(choices: Choices): { share: number; low: number; high: number } | null {
  if (choices.mattered === 0) return null;
  const share = choices.best / choices.mattered;
  const size = effectiveMoves(choices, share);
  const pull = Z_95 ** 2 / size;
  const centre = (share + pull / 2) / (1 + pull);
  const margin = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4) / (1 + pull);
  return {
    share,
    low: share === 0 ? 0 : centre - margin,
    high: share === 1 ? 1 : centre + margin,
  };
}

/** The effective sample size: how many independent moves would carry as much information as these games. */
function effectiveMoves(choices: Choices, share: number): number {
  const { games, distinctMoves, mattered, matteredSquared, bestSquared, bestByMattered } = choices;
  // The lower bound, used when no variance can be measured: it assumes that a game's moves are all best or all not.
  const fewest = mattered ** 2 / matteredSquared;
  if (games < 2 || share === 0 || share === 1) return fewest;
  const residuals = Math.max(0, bestSquared - 2 * share * bestByMattered + share ** 2 * matteredSquared);
  const variance = ((games / (games - 1)) * residuals) / mattered ** 2;
  const measured = Math.min(distinctMoves, (share * (1 - share)) / variance);
  return Math.max(fewest, measured * (Z_95 / studentT95(games - 1)) ** 2);
}

/** Approximates the 97.5% quantile of Student's t, by its series expansion around the normal quantile. */
function studentT95(degrees: number): number {
  const z = Z_95;
  return z + (z ** 3 + z) / (4 * degrees) + (5 * z ** 5 + 16 * z ** 3 + 3 * z) / (96 * degrees ** 2);
}
