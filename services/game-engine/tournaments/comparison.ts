/** A tournament that compares its two agents. Each opening's two games are one step of the sequential test. */
import {
  type ComparisonProgress,
  comparisonResultOf,
  type Fixture,
  type GamesComparison,
  isTestOver,
  pairsStillNeeded,
  type SequentialTest,
  startTest,
  stepTest,
  type TournamentState,
} from '#contracts';

type Comparing = Pick<TournamentState, 'comparison' | 'comparison_progress'>;

export function startComparison(margin: number, pairs: number): Comparing {
  const test = startTest(margin, pairs);
  return {
    comparison: { ...figuresOf(test), calls: 0, crashes: [0, 0] },
    comparison_progress: { test, next_opening: 0, held: [] },
  };
}

export function isComparisonOver({ comparison_progress }: TournamentState): boolean {
  return comparison_progress !== undefined && isTestOver(comparison_progress.test);
}

/**
 * The first opening that may not start yet, because the openings before it could bring a verdict. So a comparison
 * plays fewer games at once as a verdict nears.
 */
export function firstHeldBackOpening({ comparison_progress, concurrency }: TournamentState): number {
  if (!comparison_progress) return Number.POSITIVE_INFINITY;
  return comparison_progress.next_opening + pairsStillNeeded(comparison_progress.test, concurrency);
}

/** Counts calls in a comparison, and a crash of the agent `crashed`. */
export function withCalls(state: TournamentState, calls: number, crashed?: string): TournamentState {
  const { comparison, entrants } = state;
  if (!comparison) return state;
  const crashesOf = (side: 0 | 1): number =>
    comparison.crashes[side] + Number(entrants[side]?.id === crashed);
  const crashes: [number, number] = [crashesOf(0), crashesOf(1)];
  return { ...state, comparison: { ...comparison, calls: comparison.calls + calls, crashes } };
}

/** Records A's result in a game: 1, 0 or -1, or null if the game was given up. */
export function withGame(state: TournamentState, { game }: Fixture, result: number | null): TournamentState {
  const { comparison, comparison_progress: before } = state;
  if (!comparison || !before) return state;
  const after = takePairs({ ...before, held: [...before.held, { game, result }] });
  return { ...state, comparison: { ...comparison, ...figuresOf(after.test) }, comparison_progress: after };
}

/** Gives the test each complete pair in the order of the openings. A pair with a game given up is left out. */
function takePairs(progress: ComparisonProgress): ComparisonProgress {
  const { test, next_opening, held } = progress;
  const [first, second] = held.filter(({ game }) => Math.floor(game / 2) === next_opening);
  if (!first || !second) return progress;
  return takePairs({
    test:
      first.result === null || second.result === null
        ? test
        : stepTest(test, { difference: (first.result + second.result) / 2, weight: 1 }),
    next_opening: next_opening + 1,
    held: held.filter((other) => other !== first && other !== second),
  });
}

function figuresOf(test: SequentialTest): Omit<GamesComparison, 'calls' | 'crashes'> {
  const result = comparisonResultOf(test);
  const elo = { difference: eloOf(result.difference), low: eloOf(result.low), high: eloOf(result.high) };
  return { ...result, elo };
}

/** The Elo gap at which A's expected percentage of the points is `lead` above B's. */
function eloOf(lead: number): number | null {
  return Math.abs(lead) < 100 ? 400 * Math.log10((100 + lead) / (100 - lead)) : null;
}
