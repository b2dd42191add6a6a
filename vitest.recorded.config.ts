import { defineConfig } from 'vitest/config';
import base from './vitest.config.ts';

/** Tests on recordings of real models, which are not ours to ship. */
export default defineConfig({
  ...base,
  test: { ...base.test, include: ['infra/**/*.recorded.test.ts'], exclude: ['**/node_modules/**'] },
});
