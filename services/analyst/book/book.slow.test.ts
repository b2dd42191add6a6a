import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ALL_COLUMNS, type Moves, openColumns, threatenedColumns, winningColumns } from '#contracts';
import { generateBook } from '../book-generator/generate.ts';
import { SolverPool } from '../pool/pool.ts';
import { type Sign, Solver } from '../solver/solver.ts';
import { BOOK_FILE, BOOK_PLIES, Book, keyOf, printBook } from './book.ts';
import { positionsByPly } from './positions.ts';

const book = Book.read();
const plies = positionsByPly(BOOK_PLIES);
const countOf = (positions: Moves[], sign: Sign) =>
  positions.filter((moves) => book.signOf(moves) === sign).length;

describe('the committed book', () => {
  test('holds every unfinished position through ply 8, in under 1 MB', () => {
    expect([plies.flat().length, plies[8]?.length, book.size]).toEqual([129_498, 91_295, 129_498]);
    expect(plies.flat().filter((moves) => book.signOf(moves) === undefined)).toHaveLength(0);
    expect(statSync(BOOK_FILE).size).toBeLessThan(1e6);
  });

  test('is consistent under minimax', () => {
    // A child that the book lacks is a finished game, which its mover has lost.
    const backedUp = (moves: Moves) =>
      Math.max(...openColumns(moves).map((column) => 0 - (book.signOf([...moves, column]) ?? -1)));
    expect(
      plies
        .slice(0, -1)
        .flat()
        .filter((moves) => book.signOf(moves) !== backedUp(moves)),
    ).toEqual([]);
  });

  test('gives the published values of the first move, and the published numbers of drawn positions', () => {
    expect(ALL_COLUMNS.map((column) => 0 - book.signOf([column])!)).toEqual([-1, -1, 0, 1, 0, -1, -1]);
    expect([countOf(plies[2]!, 0), countOf(plies[4]!, 0)]).toEqual([6, 101]);
  });

  test("gives the totals of John Tromp's 8-ply data set", () => {
    const unforced = plies[8]!.filter(
      (moves) => winningColumns(moves).length + threatenedColumns(moves).length === 0,
    );
    expect([countOf(unforced, 1), countOf(unforced, -1), countOf(unforced, 0)]).toEqual([
      44_473, 16_635, 6449,
    ]);
  });

  test('agrees with the solver as it is now', () => {
    const solver = new Solver(22);
    const sample = fc.sample(fc.noBias(fc.constantFrom(...plies[8]!)), { seed: 8, numRuns: 25 });
    expect(sample.map((moves) => solver.sign(moves))).toEqual(sample.map((moves) => book.signOf(moves)));
  });
});

describe('the format', () => {
  test('reads what it prints', () => {
    const entries = fc.uniqueArray(
      fc.tuple(
        fc.maxSafeNat().map((key) => key % 2 ** 49),
        fc.constantFrom<Sign>(-1, 0, 1),
      ),
      { selector: ([key]) => key },
    );
    fc.assert(
      fc.property(entries, (pairs) => {
        expect(new Book(printBook(new Map(pairs))).entries()).toEqual(new Map(pairs));
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  test('refuses another file, another version and a short file', () => {
    const bytes = printBook(new Map([[keyOf([]), 1]]));
    expect(() => new Book(Buffer.from('version https://example'))).toThrow('not an opening book');
    expect(() => new Book(Buffer.from(bytes).fill(2, 4, 5))).toThrow('format 2');
    expect(() => new Book(bytes.subarray(0, -1))).toThrow('cut short');
  });
});

test('the generator solves only what its file lacks, and ends with the same book', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'agora-book-'));
  const pool = new SolverPool({ threads: 2, tableBits: 20 });
  onTestFinished(() => pool.close().then(() => rmSync(folder, { recursive: true })));
  const root = [3, 3, 3, 3, 3, 3, 2, 2, 2, 2, 4, 4, 4, 4, 2, 2];
  const file = join(folder, 'book.bin');
  const generate = async () => {
    let batches = 0;
    await generateBook({ file, pool, root, lastPly: root.length + 2, onProgress: () => batches++ });
    return { batches, bytes: readFileSync(file) };
  };

  const whole = await generate();
  expect(Book.read(file).entries().get(keyOf(root))).toBe(new Solver(20).sign(root));
  expect(await generate()).toEqual({ ...whole, batches: 0 });
  writeFileSync(file, printBook(new Map([...Book.read(file).entries()].slice(5))));
  expect(await generate()).toEqual({ ...whole, batches: 1 });
});
