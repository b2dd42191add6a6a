import { defineConfig } from 'vitest/config';
import base from './vitest.config.ts';

/** Tests of the real Claude Agent SDK against a scripted model. `npm run test:sdk` cuts off the network. */
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['{infra,services,web}/**/*.sdk.test.ts'],
    exclude: ['**/node_modules/**'],
  },
});
