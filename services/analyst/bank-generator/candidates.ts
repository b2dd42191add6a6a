/** Finds positions that have exactly one right column, by playing seeded games between careless players. */
import { CELLS, COLUMNS, type ExamPosition, heightOf, MAX_LEVEL, type Moves, openColumns } from '#contracts';
import { pickFrom, type Random } from '#kit';
import { keyOf } from '../book/book.ts';
import { type Shortlist, shortlistsOf } from '../judge/level.ts';
import type { Oracle } from '../judge/oracle.ts';
import { themeOf } from './theme.ts';

/** How many plies the players of a game look ahead. */
const SIGHTS = [2, 2, 4, 4, 6];
/** The share of moves that a player makes without looking. Without them, no game would offer a single win in one. */
const LAPSE_RATE = 0.1;
/** The share of games whose players prefer low columns. On a jagged board the tallest column is hardly ever the answer. */
const LOW_BOARD_SHARE = 0.6;
/** The first ply from which deep levels are sought. Before it they are rare, and the search is slow. */
const DEEP_FROM_PLY = 12;
const SHALLOW_DEPTH = 6;
/** A position is passed over if proving its answer takes a longer search than this. */
const PROOF_NODES = 40_000;
/** While a level's rarest answer column fills, the others collect up to this many times their need. */
const surplusAt = (level: number): number => (level <= 2 ? 1.25 : 5);

export interface Candidate extends ExamPosition {
  answer: number;
  /** How many columns a search that is too shallow for the answer is left to guess among. */
  choices: number;
}

/** Collects at least `perColumn(level)` candidates for each level and answer column, counting mirror images as one. */
export function findCandidates(
  oracle: Oracle,
  perColumn: (level: number) => number,
  random: Random,
): Candidate[] {
  const found = new Map<number, Candidate>();
  const counts = new Map<string, number>();
  const stratumOf = (level: number, answer: number): string => `${level} ${Math.abs(answer - 3)}`;
  const lacks = (level: number, answer: number, times: number): boolean =>
    (counts.get(stratumOf(level, answer)) ?? 0) < times * perColumn(level) * (answer === 3 ? 1 : 2);

  for (let deepest = MAX_LEVEL; deepest > 0; ) {
    if ([0, 1, 2, 3].every((answer) => !lacks(deepest, answer, 1))) {
      deepest--;
      continue;
    }
    // Positions of one game resemble each other, so a game gives at most one of each level.
    const levelsTaken = new Set<number>();
    for (const { moves, shortlists } of playGame(oracle, deepest, random)) {
      const { depth: level = 0, columns: [answer, another] = [] } = shortlists.at(-1) ?? {};
      if (answer === undefined || another !== undefined) continue;
      if (levelsTaken.has(level) || !lacks(level, answer, surplusAt(level)) || found.has(keyOf(moves)))
        continue;
      const choices = shortlists.at(-2)?.columns ?? openColumns(moves);
      const theme = isOnlyAnswer(oracle, moves, level, answer, choices) && themeOf(moves, answer, level);
      if (!theme) continue;
      found.set(keyOf(moves), {
        moves,
        best_columns: [answer],
        level,
        theme,
        answer,
        choices: choices.length,
      });
      counts.set(stratumOf(level, answer), (counts.get(stratumOf(level, answer)) ?? 0) + 1);
      levelsTaken.add(level);
    }
  }
  return [...found.values()];
}

/** The positions of one game, until a player can win at once or a second column is full. */
function* playGame(
  { solver }: Oracle,
  deepest: number,
  random: Random,
): Generator<{ moves: number[]; shortlists: Shortlist[] }> {
  const sight = pickFrom(SIGHTS, random);
  const buildsLow = random() < LOW_BOARD_SHARE;
  for (let moves: number[] = []; moves.length < CELLS && openColumns(moves).length >= COLUMNS - 1; ) {
    const maxDepth = moves.length < DEEP_FROM_PLY ? Math.min(deepest, SHALLOW_DEPTH) : deepest;
    const shortlists = shortlistsOf(solver, moves, Math.max(maxDepth, sight));
    yield { moves, shortlists };
    if (shortlists[0]?.depth === 1) return;
    const safe = shortlists.findLast(
      ({ depth, columns }) => depth <= sight && depth % 2 === 0 && columns.length > 0,
    );
    const columns = safe && random() >= LAPSE_RATE ? safe.columns : openColumns(moves);
    const [one, other] = [pickFrom(columns, random), pickFrom(columns, random)];
    moves = [...moves, buildsLow && heightOf(moves, other) < heightOf(moves, one) ? other : one];
  }
}

/** A win is the only answer if no other choice wins, however slowly. A defence is the answer if it does not lose too. */
function isOnlyAnswer(
  oracle: Oracle,
  moves: Moves,
  level: number,
  answer: number,
  choices: readonly number[],
): boolean {
  const prove = (): boolean =>
    level % 2 === 0
      ? oracle.keeps(moves, answer, 0)
      : choices.every((column) => column === answer || !oracle.keeps(moves, column, 1));
  return oracle.solver.within(PROOF_NODES, prove) ?? false;
}
