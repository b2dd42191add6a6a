import { Script } from 'node:vm';

/**
 * The time limit for one glob match, text search, edit or merge on a mission's files. Each blocks the event loop, and
 * on some input would do so for minutes.
 */
const WORK_WITHIN_MS = 2000;

const RUN_WORK = new Script('work()');

/** The result of synchronous work, or null if it was stopped for taking too long. */
export function withinTime<Value>(work: () => Value): Value | null {
  try {
    return RUN_WORK.runInNewContext({ work }, { timeout: WORK_WITHIN_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return null;
    throw error;
  }
}
