import { defineConfig } from 'vitest/config';
import base from './vitest.config.ts';

/** Tests that kill parts of a stack, wait out leases or play long, and so would keep `npm test` from being quick. */
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['{infra,services,web}/**/*.slow.test.ts'],
    exclude: ['**/node_modules/**'],
  },
});
