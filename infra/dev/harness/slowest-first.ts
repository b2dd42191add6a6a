import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Substrings of the paths of slow test files, slowest first. */
const SLOW = [
  'sabotage.release.',
  'install.release.',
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

/** Starts the slowest files first. Without a cache, Vitest sorts by size, and a short file of slow tests runs last. */
export class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
