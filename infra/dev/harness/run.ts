/** What the test files share with the global set-up, which runs in another process and cleans up after them. */
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';

interface TestRun {
  /** Removed at the end of the run, along with any process that a folder inside it records. */
  folder: string;
  /** Answers /postgres and /mongodb with the URL of that shared server, which it starts when first asked. */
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
