import { defineConfig } from 'vitest/config';
import base from './vitest.config.ts';

/** Tests against real llama.cpp and Ollama. `npm run test:models` installs them and cuts off the network. */
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['{infra,services,web}/**/*.models.test.ts'],
    exclude: ['**/node_modules/**'],
  },
});
