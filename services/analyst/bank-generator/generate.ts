import { range, uniqBy } from 'es-toolkit';
import { type ExamPosition, MAX_LEVEL } from '#contracts';
import { seededRandom } from '#kit';
import { Book, keyOf } from '../book/book.ts';
import { Oracle } from '../judge/oracle.ts';
import { Solver } from '../solver/solver.ts';
import { type Candidate, findCandidates } from './candidates.ts';
import { selectLevel } from './select.ts';

/** The positions for each answer column, from level 1 on. They roughly follow `LEVEL_CYCLE`. */
const PER_COLUMN = [480, 1200, 300, 300, 110, 110, 110, 110, 45, 45, 45, 45];
/** How many candidates are found for each position that is kept, at the least. */
const OVERSAMPLING = 1.5;
/** The table's size decides which proofs fit their budget, so the bank depends on it. */
const TABLE_BITS = 18;

/** Blocks are cheap to find, so twice as many are found, and they balance what the other levels leave unbalanced. */
const BLOCK_LEVEL = 2;

/** Makes a bank. The same seed gives the same bank, until the solver's search changes. */
export function generateBank(seed: number, perColumn: readonly number[] = PER_COLUMN): ExamPosition[] {
  const sizeOf = (level: number): number => perColumn[level - 1] ?? 0;
  const find = (gamesSeed: number, wanted: (level: number) => number): Candidate[] =>
    findCandidates(
      new Oracle(new Solver(TABLE_BITS), Book.read()),
      (level) => Math.ceil(wanted(level) * OVERSAMPLING),
      seededRandom(gamesSeed),
    );
  const candidates = uniqBy(
    [...find(seed, sizeOf), ...find(-1 - seed, (level) => (level === BLOCK_LEVEL ? sizeOf(level) : 0))],
    ({ moves }) => keyOf(moves),
  );
  const select = (level: number, others?: ExamPosition[]): ExamPosition[] =>
    selectLevel(
      candidates.filter((candidate) => candidate.level === level),
      sizeOf(level),
      others,
    );
  const others = range(1, MAX_LEVEL + 1)
    .filter((level) => level !== BLOCK_LEVEL)
    .flatMap((level) => select(level));
  return [...others, ...select(BLOCK_LEVEL, others)];
}
