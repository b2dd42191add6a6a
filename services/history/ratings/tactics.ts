/** Tactical accuracy: accuracy in the positions whose answer a short search finds. */
import { ALL_LEVELS, type Grading, MAX_TACTICAL_LEVEL, type MoveGrade, type Rating } from '#contracts';
import { accuracyOf, type Choices, choicesOf } from './accuracy.ts';

/** A player's moves and best moves at each level, under keys such as `moves3` and `best3`. */
export type LevelCounts = Record<string, number>;

/** False for a grading from a release that gave no levels, until `add-levels.ts` has added them. */
export function hasLevels({ grades }: Grading): boolean {
  return grades.every(({ level }) => level !== undefined);
}

/** The sums for the headline figure, from one player's moves in one game. */
export function tacticalChoicesOf(grades: readonly MoveGrade[]): Choices {
  return choicesOf(grades.filter(({ level }) => level && level <= MAX_TACTICAL_LEVEL));
}

export function levelCountsOf(grades: readonly MoveGrade[]): LevelCounts {
  const counts: LevelCounts = {};
  for (const { level, grade } of grades) {
    if (!level) continue;
    counts[`moves${level}`] = (counts[`moves${level}`] ?? 0) + 1;
    if (grade === 'best') counts[`best${level}`] = (counts[`best${level}`] ?? 0) + 1;
  }
  return counts;
}

export function tacticalFiguresOf(
  games: number,
  choices: Choices,
  counts: LevelCounts,
): Pick<Rating, Extract<keyof Rating, `tactical_${string}`>> {
  const accuracy = accuracyOf(choices);
  return {
    tactical_games: games,
    tactical_accuracy: accuracy?.share ?? null,
    tactical_accuracy_low: accuracy?.low ?? null,
    tactical_accuracy_high: accuracy?.high ?? null,
    tactical_levels: ALL_LEVELS.map((level) => ({
      level,
      moves: counts[`moves${level}`] ?? 0,
      best: counts[`best${level}`] ?? 0,
    })).filter(({ moves }) => moves > 0),
  };
}
