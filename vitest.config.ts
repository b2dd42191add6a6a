import { defineConfig } from 'vitest/config';

const conditions = ['agora-source', 'import', 'node', 'default'];

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    include: ['{contracts,infra,services,web}/**/*.test.ts'],
    exclude: ['**/node_modules/**', '**/*.clis.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 50 } },
  },
});
