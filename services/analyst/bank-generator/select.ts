/** Chooses one level's positions so that every column is the answer equally often, and no habit beats a guess. */
import { countBy, minBy, range, sumBy } from 'es-toolkit';
import { ALL_COLUMNS, COLUMNS, type ExamPosition, type Moves, openColumns, playerAt } from '#contracts';
import type { Candidate } from './candidates.ts';
import { advantageOf, HABITS } from './habits.ts';
import { linesOf } from './lines.ts';

/** The share of positions with a full column, in which an illegal move can show. */
const FULL_COLUMN_SHARE = 0.2;
/**
 * From level 3, the share of answers that lie on the most promising lines. A feel for lines wins games, so a bank
 * without such answers ranks players wrongly. A bank of only such answers would need no look-ahead.
 */
const PROMISING_SHARE = 0.7;
/** What a line adds to a cell's promise, by the discs that one player has in it. */
const LINE_WEIGHTS = [1, 4, 16, 64];
/** The cost of a candidate that a lucky guess often solves, has a common theme, or has its moves reordered. */
const PENALTIES = { luck: 4, commonTheme: 2, reordered: 1 };
/** Each choice is made among this many options, which bounds the time. */
const WINDOW = 1000;

/** One way to show a candidate: mirrored or not, and with its last moves in some order. */
interface Option {
  candidate: Candidate;
  moves: number[];
  answer: number;
  /** Figures that should each sum to zero over the level. */
  deviations: number[];
  penalty: number;
}

/**
 * Takes the columns in turn, and for each the option that keeps the sums of the deviations smallest. The level also
 * cancels what the habits gain or lose in `others`, which are positions of other levels.
 */
export function selectLevel(
  candidates: readonly Candidate[],
  perColumn: number,
  others: readonly ExamPosition[] = [],
): ExamPosition[] {
  const habitOffsets = Object.values(HABITS).map(
    (habit) =>
      sumBy(others, ({ moves, best_columns: [answer = 0] }) => advantageOf(habit, moves, answer)) /
      (perColumn * COLUMNS),
  );
  const themes = countBy(candidates, ({ theme }) => theme);
  const options = candidates.flatMap((each) =>
    optionsOf(each, themes[each.theme] / candidates.length, habitOffsets),
  );
  const queues = ALL_COLUMNS.map((column) => options.filter(({ answer }) => answer === column));
  const taken = new Set<Candidate>();
  let sums: number[] = [];
  const costOf = ({ deviations, penalty }: Option): number =>
    deviations.reduce((cost, deviation, index) => cost + (deviation + (sums[index] ?? 0)) ** 2, penalty);

  return range(perColumn).flatMap(() =>
    queues.map((queue): ExamPosition => {
      const window = queue.splice(0, WINDOW).filter(({ candidate }) => !taken.has(candidate));
      queue.push(...window);
      const best = minBy(window, costOf);
      if (!best) throw new RangeError('There are too few candidates');
      const { candidate, moves, answer, deviations } = best;
      taken.add(candidate);
      sums = deviations.map((deviation, index) => deviation + (sums[index] ?? 0));
      return { moves, best_columns: [answer], level: candidate.level, theme: candidate.theme };
    }),
  );
}

function optionsOf(candidate: Candidate, themeShare: number, habitOffsets: readonly number[]): Option[] {
  const { moves: played, level, choices } = candidate;
  const ofBoard = [
    Number(openColumns(played).length < COLUMNS) - FULL_COLUMN_SHARE,
    level < 3 ? 0 : Number(isMostPromising(played, candidate.answer)) - PROMISING_SHARE,
  ];
  const penalty = PENALTIES.luck / choices + PENALTIES.commonTheme * themeShare;
  const orders = reorderings(played, played.length - 1).flatMap((order) =>
    reorderings(order, played.length - 2),
  );
  return orders.flatMap((order) =>
    [false, true].map((isMirrored) => {
      const place = (column: number): number => (isMirrored ? COLUMNS - 1 - column : column);
      const [moves, answer] = [order.map(place), place(candidate.answer)];
      return {
        candidate,
        moves,
        answer,
        deviations: [
          ...ofBoard,
          ...Object.values(HABITS).map(
            (habit, index) => advantageOf(habit, moves, answer) + (habitOffsets[index] ?? 0),
          ),
        ],
        penalty: penalty + (order === played ? 0 : PENALTIES.reordered),
      };
    }),
  );
}

/**
 * The moves, and also with the move at `ply` before that player's previous move, if the board stays the same. In real
 * games a threat usually lies next to the last move, which would give the answer away.
 */
function reorderings(moves: number[], ply: number): number[][] {
  const three = moves.slice(ply - 2, ply + 1);
  return new Set(three).size === 3 ? [moves, moves.toSpliced(ply - 2, 3, ...three.toReversed())] : [moves];
}

function isMostPromising(moves: Moves, answer: number): boolean {
  const promiseOf = (column: number): number =>
    sumBy(
      [playerAt(0), playerAt(1)].flatMap((player) => linesOf(player, moves, column)),
      ({ discs }) => LINE_WEIGHTS[discs] ?? 0,
    );
  const promise = promiseOf(answer);
  return openColumns(moves).every((column) => promiseOf(column) <= promise);
}
