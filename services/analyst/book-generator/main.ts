/** `npm run book`: completes the opening book. It can be interrupted, and goes on where it stopped. */
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { wholeNumber } from '#kit';
import { BOOK_FILE, BOOK_PLIES } from '../book/book.ts';
import { SolverPool } from '../pool/pool.ts';
import { generateBook } from './generate.ts';

/** Each thread's transposition table has 2^26 entries, which take 512 MiB. */
const TABLE_BITS = 26;

const { values } = parseArgs({
  options: { file: { type: 'string', default: BOOK_FILE }, threads: { type: 'string' } },
});
const threads = wholeNumber(1, 256).parse(values.threads ?? availableParallelism());
const pool = new SolverPool({ threads, tableBits: TABLE_BITS });

await generateBook({
  file: values.file,
  pool,
  lastPly: BOOK_PLIES,
  onProgress(solved, total): void {
    const { user, system } = process.cpuUsage();
    console.log(`${solved} of ${total} positions, after ${((user + system) / 60e6).toFixed(1)} CPU minutes`);
  },
});
await pool.close();
console.log(`${values.file} is complete.`);
