/** What the test files share with the global set-up, which runs in another process and cleans up after them. */
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';

interface TestRun {
  /** The run's scratch folder. At the end it is removed, and the processes that homes inside it record are stopped. */
  folder: string;
  /** The URL of a helper that answers /postgres and /mongodb with that shared server's URL, starting it if needed. */
  serverBroker: string;
}

declare module 'vitest' {
  interface ProvidedContext {
    run: TestRun;
  }
}

/** A new, empty folder that is gone when the run ends. */
export function scratchFolder(name: string): string {
  return mkdtempSync(join(inject('run').folder, `${name}-`));
}
