import { expect, test } from 'vitest';
import { scratchFolder } from '#harness/run';
import { runChaos } from './run.ts';
import { HARMLESS_FAULTS, SABOTAGES, sabotagedBuild } from './sabotage.ts';

/** Some sabotages leave work that never ends, and so use all of this. */
const WITHIN_MS = 20_000;

for (const [name, sabotage] of Object.entries(SABOTAGES)) {
  // A run spends most of its time waiting out faults, so several run at once.
  test.concurrent(`the check "${sabotage.caughtBy}" catches ${name}`, { timeout: 240_000 }, async ({
    expect,
    signal,
  }) => {
    const plan = {
      seed: 1,
      faults: sabotage.faults ?? HARMLESS_FAULTS,
      withinMs: WITHIN_MS,
      sabotage,
      say: () => {},
      signal,
    };
    const { violations } = await runChaos({ ...plan, home: scratchFolder('chaos') });
    expect(violations.map(({ check }) => check)).toContain(sabotage.caughtBy);
  });
}

test('a patch that no longer applies is an error', () => {
  const patches = [{ find: /function thatIsNoMore/, put: '' }];
  const build = () =>
    sabotagedBuild({ caughtBy: 'logs', patches, faults: [] }, `${scratchFolder('chaos')}/build`);
  expect(build).toThrow('matches the build 0 times');
});
