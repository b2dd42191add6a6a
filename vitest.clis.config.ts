import { defineConfig } from 'vitest/config';
import base from './vitest.config.ts';

/** Tests of the real agent CLIs against a mock. Run them with `npm run test:clis`, which cuts off the network. */
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['services/**/*.clis.test.ts'],
    exclude: ['**/node_modules/**'],
    // These tests move TMPDIR, and the runner's modules remember the first one that they see.
    isolate: true,
  },
});
