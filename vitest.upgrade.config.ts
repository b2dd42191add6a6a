import { defineConfig } from 'vitest/config';
import base from './vitest.config.ts';

/** Tests of what the released commit stored. They build it from git's history, so `npm test` leaves them out. */
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    exclude: ['**/node_modules/**'],
    include: ['infra/**/*.upgrade.test.ts'],
    testTimeout: 180_000,
    hookTimeout: 600_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 200 } },
  },
});
