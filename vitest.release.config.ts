import { defineConfig } from 'vitest/config';
import base from './vitest.config.ts';

/** Tests of Agora as it is shipped. Each installs and builds from scratch, so `npm test` leaves them out. */
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    exclude: ['**/node_modules/**'],
    include: ['infra/**/*.release.test.ts'],
    globalSetup: ['infra/testing/global-setup.ts', 'infra/release/testing/install-tools.ts'],
    testTimeout: 300_000,
    hookTimeout: 600_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 200 } },
  },
});
