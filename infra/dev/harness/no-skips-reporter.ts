import type { Reporter } from 'vitest/node';

/** Fails the run if any test was skipped, since a skipped test proves nothing and is easily missed. */
export const noSkipsReporter: Reporter = {
  onTestRunEnd(modules): void {
    for (const { children, moduleId } of modules) {
      for (const { fullName } of children.allTests('skipped')) {
        console.error(`Skipped, which CI does not allow: ${moduleId} > ${fullName}`);
        process.exitCode = 1;
      }
    }
  },
};
