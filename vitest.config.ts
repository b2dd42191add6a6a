import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { noSkipsReporter } from './infra/testing/no-skips-reporter.ts';
import { SlowestFirst } from './infra/testing/slowest-first.ts';

// These reach Node itself, where 'import' would make require() load ES modules.
const conditions = ['agora-source', 'node'];

/** A worker may run a whole stack, which is several processes busy at once. */
const MAX_WORKERS = 4;

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    include: ['{contracts,infra,services,web}/**/*.test.ts'],
    exclude: ['**/node_modules/**', '**/*.{slow,clis,sdk,models,recorded,release,upgrade}.test.ts'],
    globalSetup: ['infra/testing/global-setup.ts'],
    // One more than the cores, since some file is usually waiting for a lease or a restart.
    maxWorkers: Math.min(availableParallelism() + 1, MAX_WORKERS),
    reporters: process.env.CI === 'true' ? ['default', noSkipsReporter] : ['default'],
    // Files that follow each other in a worker share its modules, as loading them costs more than most tests do.
    isolate: false,
    unstubEnvs: true,
    unstubGlobals: true,
    sequence: { sequencer: SlowestFirst },
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 50 } },
  },
});
