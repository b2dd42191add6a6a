import { ALL_COLUMNS, type Analysis, type Moves, openColumns, type Value } from '#contracts';
import type { Book } from '../book/book.ts';
import { distanceOf, type Sign, type Solver } from '../solver/solver.ts';

export function valueOfSign(sign: number): Value {
  return sign > 0 ? 'win' : sign < 0 ? 'loss' : 'draw';
}

/** Gives the value of any position: from the opening book if it is there, and otherwise by search. */
export class Oracle {
  readonly solver: Solver;
  readonly #book: Book;

  constructor(solver: Solver, book: Book) {
    this.solver = solver;
    this.#book = book;
  }

  sign(moves: Moves): Sign {
    return this.#book.signOf(moves) ?? this.solver.sign(moves);
  }

  /** Whether the player to move can force at least this result. It takes one search, where `sign()` may take two. */
  achieves(moves: Moves, sign: number): boolean {
    if (sign < 0 || sign > 1) return sign < 0;
    const known = this.#book.signOf(moves);
    return known === undefined ? this.solver.isAbove(moves, sign - 1) : known >= sign;
  }

  /** Whether the player to move can still force at least this result after playing the column. */
  keeps(moves: Moves, column: number, sign: number): boolean {
    return !this.achieves([...moves, column], 1 - sign);
  }

  analyse(moves: Moves, withDistance: boolean): Analysis {
    const open = openColumns(moves);
    const scoreOf = (child: Moves): number => {
      const sign = this.sign(child);
      return withDistance && sign !== 0 ? this.solver.score(child) : sign;
    };
    const scores = ALL_COLUMNS.map((column) => (open.includes(column) ? -scoreOf([...moves, column]) : null));
    const best = Math.max(...scores.filter((score) => score !== null));
    const each = <Told>(tell: (score: number) => Told): (Told | null)[] =>
      scores.map((score) => (score === null ? null : tell(score)));
    const analysis = { value: valueOfSign(best), columns: each(valueOfSign) };
    const distance = (score: number): number => distanceOf(score, moves.length);
    return withDistance ? { ...analysis, distance: distance(best), distances: each(distance) } : analysis;
  }
}
