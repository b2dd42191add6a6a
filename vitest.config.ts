import { availableParallelism } from 'node:os';
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { noSkipsReporter } from './infra/dev/harness/no-skips-reporter.ts';
import { SlowestFirst } from './infra/dev/harness/slowest-first.ts';

// These reach Node itself, where 'import' would make require() load ES modules.
const conditions = ['agora-source', 'node'];

/** A worker may run a whole stack, which is several processes busy at once. */
const MAX_WORKERS = 4;
// One more than the cores, since some file is usually waiting for a lease or a restart.
const maxWorkers = Math.min(availableParallelism() + 1, MAX_WORKERS);

type Options = NonNullable<TestProjectInlineConfiguration['test']>;

/** For suites that install and build Agora from scratch. */
const LONG_TIMEOUTS: Options = {
  testTimeout: 300_000,
  hookTimeout: 600_000,
  expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 200 } },
};

/** Each has the files named `*.<suite>.test.ts`, and is run by `npm run test:<suite>`. CONTRIBUTING.md describes them. */
const SUITES: Record<string, Options> = {
  slow: {},
  sdk: {},
  // These tests move TMPDIR, and the runner's modules remember the first one that they see.
  clis: { isolate: true },
  models: {},
  recorded: {},
  upgrade: LONG_TIMEOUTS,
  release: {
    ...LONG_TIMEOUTS,
    maxConcurrency: 2,
    globalSetup: ['infra/dev/release/testing/install-tools.ts'],
  },
};

function project(name: string, files: string, options: Options): TestProjectInlineConfiguration {
  return {
    resolve: { conditions },
    ssr: { resolve: { conditions } },
    test: {
      name,
      include: [`{contracts,infra,services,web}/**/${files}`],
      // Files that follow each other in a worker share its modules, as loading them costs more than most tests do.
      isolate: false,
      unstubEnvs: true,
      unstubGlobals: true,
      testTimeout: 60_000,
      hookTimeout: 120_000,
      expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 50 } },
      ...options,
    },
  };
}

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    globalSetup: ['infra/dev/harness/global-setup.ts'],
    maxWorkers,
    reporters: process.env.CI === 'true' ? ['default', noSkipsReporter] : ['default'],
    sequence: { sequencer: SlowestFirst },
    projects: [
      project('quick', '*.test.ts', {
        exclude: ['**/node_modules/**', `**/*.{${Object.keys(SUITES).join(',')}}.test.ts`],
      }),
      ...Object.entries(SUITES).map(([name, options]) => project(name, `*.${name}.test.ts`, options)),
    ],
  },
});
