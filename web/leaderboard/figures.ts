/** What stands beside a rating, in words. */
import type { Rating } from '#contracts';
import { counted, formatCost, formatCount, formatDuration } from '../ui/format.ts';

export const UNKNOWN = 'unknown';
/** There was nothing to measure, which is not the same as not knowing. */
export const NONE = '–';

export interface Figure {
  name: string;
  meaning: string;
  value: (rating: Rating) => string;
  note?: (rating: Rating) => string | null;
}

const GAMES: Figure = {
  name: 'Games',
  meaning: 'Rated games against other agents',
  value: ({ games }) => formatCount(games),
  note: ({ games, distinct_games }) =>
    distinct_games === games ? null : `${formatCount(distinct_games)} distinct`,
};
const RECORD: Figure = { name: 'W / D / L', meaning: 'Wins, draws and losses', value: formatRecord };
const ACCURACY: Figure = {
  name: 'Accuracy',
  meaning: 'Best moves, among the moves that mattered, with its 95% interval',
  value: ({ accuracy }) => formatShare(accuracy),
  note: ({ accuracy_low: low, accuracy_high: high }) =>
    low === null || high === null ? null : `${Math.round(low * 100)}–${Math.round(high * 100)}%`,
};
const GRADED: Figure = {
  name: 'Graded',
  meaning: 'The games compared with perfect play so far, on which accuracy and blunders rest',
  value: ({ graded_games, games }) => `${formatCount(graded_games)} of ${formatCount(games)}`,
};
const BLUNDERS: Figure = {
  name: 'Blunders',
  meaning: 'Moves into a lost position, among the moves that mattered',
  value: ({ blunder_rate }) => formatShare(blunder_rate),
};
const UNREADABLE: Figure = {
  name: 'Unreadable',
  meaning: 'Replies that stated no column',
  value: ({ unreadable_rate }) => formatShare(unreadable_rate),
};
const FORFEITS: Figure = {
  name: 'Forfeits',
  meaning: 'Games lost by forfeit',
  value: ({ forfeits }) => formatCount(forfeits),
};
const LATENCY: Figure = {
  name: 'Latency',
  meaning: 'The median time to reply',
  value: ({ median_latency_ms: ms }) => (ms === null ? NONE : formatDuration(ms)),
};
const TOKENS: Figure = {
  name: 'Tokens / game',
  meaning: 'Tokens per game, in and out',
  value: ({ tokens_per_game: tokens }) => (tokens === null ? UNKNOWN : formatCount(tokens)),
};
const COST: Figure = {
  name: 'Cost / game',
  meaning: 'The mean cost of a game',
  value: formatGameCost,
};

export const ALL_FIGURES = [
  GAMES,
  RECORD,
  GRADED,
  ACCURACY,
  BLUNDERS,
  UNREADABLE,
  FORFEITS,
  LATENCY,
  TOKENS,
  COST,
];
export const MAIN_FIGURES = [RECORD, GRADED, ACCURACY, COST];

/** Graded games, forfeits and tokens share a column with a neighbour, to leave room for a model's name. */
export const TABLE_FIGURES: Figure[] = [
  GAMES,
  RECORD,
  ACCURACY,
  { ...BLUNDERS, note: (rating) => `${GRADED.value(rating)} graded` },
  { ...UNREADABLE, note: ({ forfeits }) => counted(forfeits, 'forfeit') },
  LATENCY,
  {
    ...COST,
    note: ({ tokens_per_game: tokens }) =>
      tokens === null ? `tokens ${UNKNOWN}` : `${formatCount(tokens)} tokens`,
  },
];

export function formatRecord({ wins, draws, losses }: Pick<Rating, 'wins' | 'draws' | 'losses'>): string {
  return `${wins} / ${draws} / ${losses}`;
}

/** Rounding never makes "nearly always" read as always, or "seldom" as never. */
export function formatShare(share: number | null): string {
  if (share === null) return NONE;
  if (share === 0 || share === 1) return `${share * 100}%`;
  if (share < 0.001) return '<0.1%';
  return share > 0.999 ? '>99.9%' : `${(share * 100).toFixed(1)}%`;
}

export function formatPrice(usd: number | null): string {
  return usd === 0 ? 'free' : formatCost(usd);
}

/** One call of unknown cost, such as a timeout, leaves a floor worth showing. */
export function formatGameCost({ cost_per_game_usd, spend, games }: Rating): string {
  const isFloor = cost_per_game_usd === null && spend.known_cost_usd > 0;
  return isFloor ? `≥ ${formatCost(spend.known_cost_usd / games)}` : formatPrice(cost_per_game_usd);
}

/** For where no heading says that it is a cost per game. */
export function describeCost(usd: number | null): string {
  if (usd === null) return 'cost unknown';
  return usd === 0 ? 'free' : `${formatCost(usd)} a game`;
}

export function formatRating(rating: number): string {
  return String(Math.round(rating)).replace('-', '−');
}

export function formatInterval({ low, high }: Pick<Rating, 'low' | 'high'>): string {
  return `${formatRating(low)} to ${formatRating(high)}`;
}
