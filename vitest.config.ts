import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { noSkipsReporter } from './infra/testing/no-skips-reporter.ts';

// These reach Node itself, where 'import' would make require() load ES modules.
const conditions = ['agora-source', 'node'];

/** A worker may run a whole stack, which is several processes busy at once. */
const MAX_WORKERS = 4;

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    include: ['{contracts,infra,services,web}/**/*.test.ts'],
    exclude: ['**/node_modules/**', '**/*.clis.test.ts', '**/*.sdk.test.ts', '**/*.release.test.ts'],
    globalSetup: ['infra/testing/global-setup.ts'],
    maxWorkers: Math.min(availableParallelism(), MAX_WORKERS),
    reporters: process.env.CI === 'true' ? ['default', noSkipsReporter] : ['default'],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 50 } },
  },
});
