import { MongoBulkWriteError, MongoError } from 'mongodb';
import { isBrokenSocket } from '#kit';

/** The names of the MongoDB driver's errors for a broken connection, a timeout or a cleared connection pool. */
const TRANSIENT_NAME = /Network|Timeout|ServerSelection|PoolCleared|PoolClosed|StalePrimary/;
/** The server's codes for a shutdown, a start, an election, a timeout and a lost cursor. */
const TRANSIENT_CODES = new Set([
  6, 7, 43, 50, 64, 89, 91, 134, 189, 262, 9001, 10_107, 11_600, 11_602, 13_435, 13_436,
]);

/** Whether a retry may fix this MongoDB error. Judged by the error, as a ping could find the server already back. */
export function isTransient(error: unknown): boolean {
  if (!(error instanceof MongoError)) return isBrokenSocket(error);
  // Check the name too: when several connections break at once, the driver labels only the first error.
  if (error.errorLabels.length > 0 || TRANSIENT_NAME.test(error.name)) return true;
  if (TRANSIENT_CODES.has(Number(error.code))) return true;
  // A bulk write, such as `insertMany`, wraps even a network error as if it were the server's response.
  return error instanceof MongoBulkWriteError && isTransient(error.errorResponse);
}
