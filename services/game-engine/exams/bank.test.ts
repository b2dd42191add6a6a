import { createHash } from 'node:crypto';
import { countBy, groupBy, meanBy, range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import {
  ALL_COLUMNS,
  type ExamPosition,
  LEVEL_CYCLE,
  MAX_EXAM_POSITIONS,
  MAX_LEVEL,
  type Moves,
  openColumns,
  scoreOf,
  themeSchema,
  whyUnplayable,
} from '#contracts';
import { pickFrom, seededRandom } from '#kit';
import { advantageOf, HABITS } from '../../analyst/bank-generator/habits.ts';
import { Book, keyOf } from '../../analyst/book/book.ts';
import { levelOf } from '../../analyst/judge/level.ts';
import { Oracle } from '../../analyst/judge/oracle.ts';
import { Solver } from '../../analyst/solver/solver.ts';
import { plainChoices } from '../../analyst/testing/plain-search.ts';
import { positionAt, readBank } from './bank.ts';

const bank = readBank(1);
const byLevel = groupBy(bank, ({ level }) => level);
const LEVELS = range(1, MAX_LEVEL + 1);
const examOf = (seed: number, length: number) => range(length).map((number) => positionAt(1, seed, number));
const sampleOf = (level: number, size: number) => {
  const random = seededRandom(level);
  return range(size).map(() => pickFrom(byLevel[level]!, random));
};
const spreadOf = (positions: ExamPosition[]) => {
  const counts = ALL_COLUMNS.map(
    (column) => positions.filter(({ best_columns }) => best_columns[0] === column).length,
  );
  return Math.max(...counts) - Math.min(...counts);
};

describe('bank 1', () => {
  test('never changes, because published scores depend on it', () => {
    expect(createHash('sha256').update(JSON.stringify(bank)).digest('hex')).toMatchInlineSnapshot(
      `"b0fce1a661a47b9610649ec5928171bd97908ff04cfc8f228d9b376c43f07d9d"`,
    );
  });

  test('has 20,000 positions that differ even when mirrored, of every level and theme', () => {
    expect(bank.length).toBeGreaterThanOrEqual(20_000);
    expect(new Set(bank.map(({ moves }) => keyOf(moves))).size).toBe(bank.length);
    expect(Object.keys(byLevel).map(Number)).toEqual(LEVELS);
    expect(new Set(bank.map(({ theme }) => theme))).toEqual(new Set(themeSchema.options));
    expect(meanBy(bank, ({ moves }) => Number(openColumns(moves).length < 7))).toBeCloseTo(0.2, 1);
  });

  test.each(LEVELS)('has the labels that the solver gives, in a sample of level %i', (level) => {
    const oracle = new Oracle(new Solver(20), Book.read());
    for (const { moves, best_columns } of sampleOf(level, 15)) {
      expect(whyUnplayable(moves)).toBeNull();
      const sign = oracle.sign(moves);
      expect(openColumns(moves).filter((column) => oracle.keeps(moves, column, sign))).toEqual(best_columns);
      expect(levelOf(oracle, moves)).toBe(level);
    }
  });

  test.each(LEVELS)('needs a plain search of exactly %i plies, in a sample of that level', (level) => {
    for (const { moves, best_columns } of sampleOf(level, level <= 6 ? 30 : level <= 9 ? 4 : 1)) {
      expect(plainChoices(moves, level)).toEqual(best_columns);
      expect(plainChoices(moves, level - 1).length).toBeGreaterThan(1);
    }
  });
});

describe('a habit', () => {
  const exams = range(20).map((seed) => examOf(seed, 200));

  test.each(Object.entries(HABITS))('"%s" scores as chance does', (_, habit) => {
    const advantageIn = (positions: readonly ExamPosition[]) =>
      meanBy(positions, ({ moves, best_columns }) => advantageOf(habit, moves, best_columns[0]!));
    expect(Math.abs(advantageIn(bank))).toBeLessThan(0.01);
    expect(Math.abs(advantageIn(exams.flat()))).toBeLessThan(0.025);
  });

  const firstOpen = (order: number[]) => (moves: Moves) =>
    order.find((column) => openColumns(moves).includes(column));
  test.each([
    ...ALL_COLUMNS.map((column) => ({ name: `column ${column}`, choose: () => column, within: 1.5 })),
    { name: 'the most central open column', choose: firstOpen([3, 2, 4]), within: 3 },
    { name: 'the leftmost open column', choose: firstOpen([0, 1]), within: 3 },
  ])('of always taking $name scores within $within points of 0 in each exam of 200', ({ choose, within }) => {
    for (const exam of exams) {
      const { score } = scoreOf(
        exam.map((position) => ({
          position,
          outcome: position.best_columns[0] === choose(position.moves) ? 'right' : 'wrong',
        })),
      );
      expect(Math.abs(score!)).toBeLessThan(within);
    }
  });
});

describe('the draw', () => {
  test('is the same on every installation', () => {
    expect(examOf(1, 3).map(({ moves }) => moves.join(''))).toMatchInlineSnapshot(`
      [
        "215513026631140001324",
        "344056205613612001412",
        "34650120566054252266",
      ]
    `);
    expect(positionAt(1, -7, 199).moves.join('')).toMatchInlineSnapshot(`"0356415023241062142005315442"`);
  });

  test('does not depend on the order of asking, or on what is cached', () => {
    const last = positionAt(1, 99, 50);
    for (const seed of range(100, 140)) positionAt(1, seed, 0);
    expect(examOf(99, 51).at(-1)).toBe(last);
  });

  test.each([3, Number.MAX_SAFE_INTEGER])('of seed %i repeats nothing in the longest exam', (seed) => {
    const exam = examOf(seed, MAX_EXAM_POSITIONS);
    expect(new Set(exam).size).toBe(MAX_EXAM_POSITIONS);
    for (const level of LEVELS)
      expect(spreadOf(exam.filter((position) => position.level === level))).toBeLessThan(8);
  });

  test('keeps the mix of levels, and spreads the answers evenly over the columns in every prefix', () => {
    const exam = examOf(4, 200);
    expect(exam.map(({ level }) => level)).toEqual(range(5).flatMap(() => LEVEL_CYCLE));
    expect(Object.values(countBy(LEVEL_CYCLE, (level) => level))).toEqual([
      6, 14, 4, 4, 2, 2, 2, 2, 1, 1, 1, 1,
    ]);
    for (const length of range(200)) expect(spreadOf(exam.slice(0, length))).toBeLessThanOrEqual(1);
  });

  test('of another seed shares few positions', () => {
    expect(new Set([...examOf(1, 200), ...examOf(2, 200)]).size).toBeGreaterThan(390);
  });

  test.each([-1, 0.5, MAX_EXAM_POSITIONS])('has no position %d', (number) => {
    expect(() => positionAt(1, 1, number)).toThrow(`An exam has no position ${number}`);
  });
});
