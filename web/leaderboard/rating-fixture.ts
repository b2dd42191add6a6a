import { NO_SPEND, type Rating } from '#contracts';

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
    wins: 1,
    draws: 0,
    losses: 1,
    accuracy: null,
    accuracy_low: null,
    accuracy_high: null,
    blunder_rate: null,
    unreadable_rate: null,
    forfeits: 0,
    median_latency_ms: null,
    tokens_per_game: 0,
    cost_per_game_usd: 0,
    spend: NO_SPEND,
    ...rest,
  };
}
