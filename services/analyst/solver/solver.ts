import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CELLS, type Moves, winningCells } from '#contracts';
import { packageRoot } from '#kit';

/** The transposition table's default size: 2^24 entries of 8 bytes, or 128 MiB. */
export const DEFAULT_TABLE_BITS = 24;
/** 4 MiB, which is quick to empty and enough for a search of a million positions. */
const SCRATCH_TABLE_BITS = 19;

const WASM_FILE = join(packageRoot, 'dist/services/analyst/solver/solver.wasm');

interface Core {
  NODES_PER_PULSE: { value: number };
  allocate(bits: number): number;
  reset(): void;
  clear(): void;
  play(column: number): void;
  bound(threshold: number): number;
}

// Node has WebAssembly, but TypeScript declares it only with the browser's globals.
declare const WebAssembly: {
  Module: new (bytes: Buffer) => object;
  Instance: new (module: object, imports: object) => { exports: Core };
};

/** 1 for a win, 0 for a draw and -1 for a loss, for the player to move. */
export type Sign = 1 | 0 | -1;

export class SearchStopped extends Error {
  override name = 'SearchStopped';
}

/** The score for winning with the move at this ply. Earlier wins score higher, and the latest scores 1. */
export function winAt(ply: number): number {
  return (CELLS + 1 - ply) >> 1;
}

/** How many more plies the game lasts if the winner wins as fast, and the loser loses as slowly, as possible. */
export function distanceOf(score: number, ply: number): number {
  if (score === 0) return CELLS - ply;
  const winnersNextPly = score > 0 ? ply : ply + 1;
  return winnersNextPly - ply + 1 + 2 * (winAt(winnersNextPly) - Math.abs(score));
}

/** Solves legal positions, including finished ones. Its transposition table is kept between searches. */
export class Solver {
  readonly #core: Core;
  readonly #isStopped: () => boolean;
  #scratch: Solver | undefined;
  #nodes = 0;
  #nodeLimit = Number.POSITIVE_INFINITY;

  /** `isStopped` is called about once a millisecond. If it returns true, the search throws `SearchStopped`. */
  constructor(tableBits: number = DEFAULT_TABLE_BITS, isStopped: () => boolean = () => false) {
    const module = new WebAssembly.Module(readFileSync(WASM_FILE));
    this.#core = new WebAssembly.Instance(module, { search: { pulse: () => this.#pulse() } }).exports;
    this.#isStopped = isStopped;
    if (!this.#core.allocate(tableBits))
      throw new RangeError(`No memory for a table of 2^${tableBits} entries`);
  }

  /** The positions searched so far, to within a few thousand. */
  get nodes(): number {
    return this.#nodes;
  }

  isAbove(moves: Moves, threshold: number): boolean {
    return this.#boundsOf(moves)(threshold) > threshold;
  }

  sign(moves: Moves): Sign {
    const bound = this.#boundsOf(moves);
    const first = bound(0);
    if (first > 0) return 1;
    return first < 0 || bound(-1) < 0 ? -1 : 0;
  }

  /** The exact score, found by narrowing its range with null-window searches. */
  score(moves: Moves): number {
    const bound = this.#boundsOf(moves);
    let [lower, upper] = [-winAt(moves.length - 1), winAt(moves.length)];
    while (lower < upper) {
      const threshold = nextThreshold(lower, upper);
      const found = bound(threshold);
      if (found > threshold) lower = found;
      else upper = found;
    }
    return lower + 0;
  }

  /** A second solver with an empty table. How far it gets within a budget does not depend on earlier searches. */
  scratch(): Solver {
    this.#scratch ??= new Solver(SCRATCH_TABLE_BITS, this.#isStopped);
    this.#scratch.#core.reset();
    return this.#scratch;
  }

  /** Runs `work` with a budget of search nodes. Returns null if the budget runs out. */
  within<Result>(nodes: number, work: () => Result): Result | null {
    this.#nodeLimit = this.#nodes + nodes;
    try {
      return work();
    } catch (error) {
      if (error instanceof SearchStopped && this.#nodes >= this.#nodeLimit) return null;
      throw error;
    } finally {
      this.#nodeLimit = Number.POSITIVE_INFINITY;
    }
  }

  #boundsOf(moves: Moves): (threshold: number) => number {
    if (winningCells(moves)) return () => -winAt(moves.length - 1);
    if (moves.length === CELLS) return () => 0;
    this.#core.clear();
    for (const column of moves) this.#core.play(column);
    return (threshold) => this.#core.bound(threshold);
  }

  #pulse(): void {
    this.#nodes += this.#core.NODES_PER_PULSE.value;
    if (this.#nodes >= this.#nodeLimit || this.#isStopped()) throw new SearchStopped();
  }
}

/** The next score to test. One far from 0 tests for a quick win or loss, which is a cheap search, so those come first. */
function nextThreshold(lower: number, upper: number): number {
  const middle = Math.floor((lower + upper) / 2);
  return middle <= 0 ? Math.min(middle, Math.trunc(lower / 2)) : Math.max(middle, Math.trunc(upper / 2));
}
