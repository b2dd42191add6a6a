import { costOf, isLowerBound, knownCostOf, NO_SPEND, type Rating } from '#contracts';

/** A free bot's rating, for tests to vary. */
export function ratingOf(agent: string, rating: number, rest: Partial<Rating> = {}): Rating {
  return {
    agent,
    aliases: [],
    config_id: 'aaaaaaaaaaaa',
    kind: 'command',
    model: null,
    rating,
    low: rating - 50,
    high: rating + 50,
    group: 1,
    first_move_advantage: 0,
    provisional: false,
    games: 2,
    distinct_games: 2,
    graded_games: 2,
    own_table_only: false,
    wins: 1,
    draws: 0,
    losses: 1,
    accuracy: null,
    accuracy_low: null,
    accuracy_high: null,
    lead: null,
    lead_low: null,
    lead_high: null,
    anchored_to: null,
    is_anchor: false,
    tactical_games: 2,
    tactical_accuracy: null,
    tactical_accuracy_low: null,
    tactical_accuracy_high: null,
    tactical_levels: [],
    blunder_rate: null,
    unreadable_rate: null,
    token_limit_rate: null,
    column_full_rate: null,
    forfeits: 0,
    median_latency_ms: null,
    tokens_per_game: 0,
    tokens: {
      input: 0,
      output: 0,
      cached_input: null,
      cache_write: null,
      reasoning: null,
      unreported_calls: 0,
    },
    cost_per_game_usd: 0,
    known_cost_per_game_usd: 0,
    cost_is_lower_bound: false,
    spend: NO_SPEND,
    ...rest,
  };
}

/** The fields of a rating whose two games each cost this much, beside some calls of unknown cost. */
export function costing(usd: number, unpriced_calls = 0): Partial<Rating> {
  const spend = { calls: 20, known_cost_usd: 2 * usd, unpriced_calls };
  const cost = { known_cost_usd: usd, unpriced_calls };
  return {
    spend,
    cost_per_game_usd: costOf({ ...spend, ...cost }),
    known_cost_per_game_usd: knownCostOf(cost),
    cost_is_lower_bound: isLowerBound(cost),
  };
}
