import { expect, test } from 'vitest';
import { scratchFolder } from '#harness/run';
import { runChaos } from './run.ts';
import { scheduleOf } from './schedule.ts';

/** Its faults are all short, and one kills NATS. */
const SEED = 106;
const ONE_OF_EACH_KIND = 6;
/** Here only that all work ends counts. How soon is measured by `npm run chaos`, on a quiet machine. */
const WITHIN_MS = 180_000;

test('the stack keeps its promises through one fault of each kind', { timeout: 2 * WITHIN_MS }, async ({
  signal,
}) => {
  const faults = scheduleOf(SEED, ONE_OF_EACH_KIND);
  const plan = {
    seed: SEED,
    faults,
    withinMs: WITHIN_MS,
    home: scratchFolder('chaos'),
    say: () => {},
    signal,
  };
  const { journal, violations } = await runChaos(plan);
  expect(violations, `npm run chaos -- --seed ${SEED} --faults ${ONE_OF_EACH_KIND}`).toEqual([]);
  expect(journal.faults).toHaveLength(ONE_OF_EACH_KIND);
});
