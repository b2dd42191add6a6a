import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Parts of paths, slowest first. */
const SLOW = [
  'chaos.slow.',
  'crashes.',
  'memory.sdk.',
  'analysis.slow.',
  'behaviour.',
  'malformed.',
  'e2e/tournaments.',
  '.slow.',
  '/e2e/',
  'infra/cli/commands/',
  'services/a2a-gateway/',
];

function rankOf({ moduleId }: TestSpecification): number {
  const rank = SLOW.findIndex((part) => moduleId.includes(part));
  return rank < 0 ? SLOW.length : rank;
}

/** On a fresh clone Vitest goes by a file's size, and a short file of long tests would run last, and alone. */
export class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
