import { defineConfig } from 'vitest/config';
import base from './vitest.config.ts';

/** `npm test` and `npm run test:slow` as one run, which loads each module once and leaves no worker idle between them. */
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    exclude: ['**/node_modules/**', '**/*.{clis,sdk,models,recorded,release,upgrade}.test.ts'],
  },
});
