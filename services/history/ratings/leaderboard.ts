/** From tallies to the rows of a leaderboard. */
import { costOf, isLowerBound, knownCostOf, type Rating } from '#contracts';
import { accuracyOf } from './accuracy.ts';
import { type Encounter, rate } from './bradley-terry.ts';
import { medianOf } from './latency.ts';
import { addCounts, type Tally } from './tally.ts';

const PROVISIONAL_BELOW_DISTINCT_GAMES = 20;

/** Games, by who won them. */
export type Results = Record<'X' | 'O' | 'draw', number>;
export const NO_RESULTS: Results = { X: 0, O: 0, draw: 0 };

/** The games of two configurations on given sides. */
export interface Meeting {
  config_a: string;
  config_b: string;
  results: Results;
  distinct_results: Results;
}

export type Score = Record<'wins' | 'draws' | 'losses' | 'distinct_games', number>;
const NO_SCORE: Score = { wins: 0, draws: 0, losses: 0, distinct_games: 0 };

/** Group by group, best first. */
export function leaderboardOf(meetings: readonly Meeting[], tallies: ReadonlyMap<string, Tally>): Rating[] {
  return rate(meetings.map(encounterOf)).flatMap(({ strengths, firstMoveElo }, place) =>
    strengths.map(({ player: config_id, rating, low, high }) => {
      const tally = tallies.get(config_id);
      const [latest, ...earlier] = tally?.appearances ?? [];
      if (!tally || !latest) throw new Error(`The configuration ${config_id} has games but no tally`);
      const score = [...scoresOf(config_id, meetings).values()].reduce(addCounts, NO_SCORE);
      return {
        agent: latest.agent,
        aliases: earlier.map(({ agent }) => agent),
        config_id,
        kind: latest.kind,
        model: tally.answeredBy?.model ?? latest.model,
        rating: toTenth(rating),
        low: toTenth(low),
        high: toTenth(high),
        group: place + 1,
        first_move_advantage: toTenth(firstMoveElo),
        provisional: score.distinct_games < PROVISIONAL_BELOW_DISTINCT_GAMES,
        ...score,
        ...figuresOf(tally),
      };
    }),
  );
}

/** A configuration's score against each other one that it has met, on either side. */
export function scoresOf(configId: string, meetings: readonly Meeting[]): Map<string, Score> {
  const scores = new Map<string, Score>();
  for (const { config_a, config_b, results, distinct_results } of meetings) {
    if (config_a !== configId && config_b !== configId) continue;
    const [opponent, wins, losses] =
      config_a === configId ? [config_b, results.X, results.O] : [config_a, results.O, results.X];
    const score = { wins, draws: results.draw, losses, distinct_games: gamesIn(distinct_results) };
    scores.set(opponent, addCounts(scores.get(opponent) ?? NO_SCORE, score));
  }
  return scores;
}

function encounterOf({ config_a, config_b, distinct_results: results }: Meeting): Encounter {
  return { x: config_a, o: config_b, games: gamesIn(results), pointsOfX: results.X + results.draw / 2 };
}

type Figures = Pick<
  Rating,
  | 'games'
  | 'graded_games'
  | 'forfeits'
  | 'spend'
  | 'tokens'
  | 'cost_is_lower_bound'
  | 'median_latency_ms'
  | Extract<keyof Rating, `accuracy${string}` | `${string}_rate` | `${string}_per_game${string}`>
>;

function figuresOf(tally: Tally): Figures {
  const { games, graded, forfeits, usage, tokenParts, spend, latencies, choices } = tally;
  const accuracy = accuracyOf(choices);
  const tokens = usage.unmetered === 0 ? usage.inputTokens + usage.outputTokens : null;
  return {
    games,
    graded_games: graded,
    accuracy: accuracy?.share ?? null,
    accuracy_low: accuracy?.low ?? null,
    accuracy_high: accuracy?.high ?? null,
    blunder_rate: ratio(choices.blunders, choices.mattered),
    unreadable_rate: ratio(usage.unreadable, usage.replies),
    token_limit_rate: ratio(usage.cutOff, usage.replies),
    column_full_rate: ratio(usage.columnFull, usage.replies),
    forfeits,
    median_latency_ms: medianOf(latencies),
    tokens_per_game: ratio(tokens, games),
    tokens: {
      input: usage.inputTokens,
      output: usage.outputTokens,
      cached_input: tokenParts.cached_input ?? null,
      cache_write: tokenParts.cache_write ?? null,
      reasoning: tokenParts.reasoning ?? null,
      unreported_calls: usage.unmetered,
    },
    cost_per_game_usd: ratio(costOf(spend), games),
    known_cost_per_game_usd: ratio(knownCostOf(spend), games),
    cost_is_lower_bound: isLowerBound(spend),
    spend,
  };
}

function ratio(total: number | null, count: number): number | null {
  return total === null || count === 0 ? null : total / count;
}

function gamesIn({ X, O, draw }: Results): number {
  return X + O + draw;
}

function toTenth(elo: number): number {
  return Math.round(elo * 10) / 10;
}
