import { MongoBulkWriteError, MongoError } from 'mongodb';
import { isBrokenSocket } from '#kit';

/** The driver's own: a wire that broke, a wait in vain, a pool that was emptied. */
const TRANSIENT_NAME = /Network|Timeout|ServerSelection|PoolCleared|PoolClosed|StalePrimary/;
/** A server that stops, starts, holds an election or runs out of time, or has forgotten a cursor since. */
const TRANSIENT_CODES = new Set([
  6, 7, 43, 50, 64, 89, 91, 134, 189, 262, 9001, 10_107, 11_600, 11_602, 13_435, 13_436,
]);

/** Whether the same work may succeed later. Asking the server would not tell, since it may be back already. */
export function isTransient(error: unknown): boolean {
  if (!(error instanceof MongoError)) return isBrokenSocket(error);
  // Labels alone will not do: of the connections that one cut breaks, the driver labels only the first's error.
  if (error.errorLabels.length > 0 || TRANSIENT_NAME.test(error.name)) return true;
  if (TRANSIENT_CODES.has(Number(error.code))) return true;
  // A bulk write, such as `insertMany`, wraps whatever went wrong as if the server had said it.
  return error instanceof MongoBulkWriteError && isTransient(error.errorResponse);
}
