import { Script } from 'node:vm';

/** Matching and merging block the event loop, and on some input they would block it for minutes. */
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
