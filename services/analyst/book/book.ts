/** The opening book: win, draw or loss for every position through ply 8. docs/internals/solver.md gives its format. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ALL_COLUMNS, type Moves } from '#contracts';
import { packageRoot } from '#kit';
import type { Sign } from '../solver/solver.ts';

export const BOOK_FILE = join(packageRoot, 'services/analyst/book/book.bin');
export const BOOK_PLIES = 8;

const MAGIC = 'AGBK';
const FORMAT_VERSION = 1;
const HEADER_BYTES = 10;
const RECORD_BYTES = 7;
const COLUMN_CODES = 128;
const SIGNS: readonly Sign[] = [-1, 0, 1];

/** A key that is the same for a position and its mirror image. It has 49 bits, so a double holds it exactly. */
export function keyOf(moves: Moves): number {
  // A column's code is a leading 1, then one bit for each disc from the bottom up: 1 for X and 0 for O.
  const codes = ALL_COLUMNS.map(() => 1);
  moves.forEach((column, ply) => {
    codes[column] = (codes[column] ?? 1) * 2 + (1 - (ply % 2));
  });
  const join = (key: number, code: number): number => key * COLUMN_CODES + code;
  return Math.min(codes.reduce(join), codes.reduceRight(join));
}

export class Book {
  readonly #records: Buffer;

  constructor(bytes: Buffer) {
    if (bytes.length < HEADER_BYTES || bytes.toString('latin1', 0, 4) !== MAGIC)
      throw new Error('This is not an opening book.');
    if (bytes[4] !== FORMAT_VERSION)
      throw new Error(`The book has format ${bytes[4]}; this release reads ${FORMAT_VERSION}.`);
    this.#records = bytes.subarray(HEADER_BYTES);
    if (this.#records.length !== bytes.readUInt32BE(6) * RECORD_BYTES)
      throw new Error('The book is cut short.');
  }

  /** Loads the book. A missing file gives an empty book, and what is not in the book is solved on demand. */
  static read(file: string = BOOK_FILE): Book {
    return new Book(existsSync(file) ? readFileSync(file) : printBook(new Map()));
  }

  get size(): number {
    return this.#records.length / RECORD_BYTES;
  }

  signOf(moves: Moves): Sign | undefined {
    if (moves.length > BOOK_PLIES) return undefined;
    const wanted = keyOf(moves);
    let [low, high] = [0, this.size];
    while (low < high) {
      const middle = (low + high) >> 1;
      const [key, sign] = this.#entryAt(middle);
      if (key === wanted) return sign;
      if (key < wanted) low = middle + 1;
      else high = middle;
    }
    return undefined;
  }

  entries(): Map<number, Sign> {
    return new Map(Array.from({ length: this.size }, (_, index) => this.#entryAt(index)));
  }

  #entryAt(index: number): [key: number, sign: Sign] {
    const at = index * RECORD_BYTES;
    const record = this.#records.readUIntBE(at, 6) * 256 + this.#records.readUInt8(at + 6);
    const sign = SIGNS[record % 4];
    if (sign === undefined) throw new Error(`The book's record ${index} is damaged.`);
    return [Math.floor(record / 4), sign];
  }
}

export function printBook(signs: ReadonlyMap<number, Sign>): Buffer {
  const bytes = Buffer.alloc(HEADER_BYTES + signs.size * RECORD_BYTES);
  bytes.write(MAGIC, 'latin1');
  bytes.writeUInt8(FORMAT_VERSION, 4);
  bytes.writeUInt8(BOOK_PLIES, 5);
  bytes.writeUInt32BE(signs.size, 6);
  const records = Float64Array.from(signs, ([key, sign]) => key * 4 + sign + 1).sort();
  records.forEach((record, index) => {
    const at = HEADER_BYTES + index * RECORD_BYTES;
    bytes.writeUIntBE(Math.floor(record / 256), at, 6);
    bytes.writeUInt8(record % 256, at + 6);
  });
  return bytes;
}
