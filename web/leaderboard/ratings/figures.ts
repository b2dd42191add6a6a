/** The figures that are shown beside a rating, and their formats. */
import {
  areTokensLowerBound,
  costText,
  counted,
  gameCostOf,
  gameTokensOf,
  isAccuracyProvisional,
  isTacticalProvisional,
  knownCostOf,
  MAX_TACTICAL_LEVEL,
  type Rating,
  REPLY_FAULTS,
  shareText,
} from '#contracts';
import { formatCost, formatCount, formatDuration } from '../../ui/format.ts';

export const UNKNOWN = 'unknown';
/** Shown when there was nothing to measure, as opposed to a value that is unknown. */
export const NONE = '–';

export interface Figure {
  name: string;
  meaning: string;
  /** The figure as text. If this returns an array, each item is shown on its own line in small type. */
  value: (rating: Rating) => string | string[];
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
  note: (rating) => accuracyNote(rating.accuracy_low, rating.accuracy_high, isAccuracyProvisional(rating)),
};
const TACTICAL: Figure = {
  name: 'Tactical',
  meaning: `Accuracy where the answer needs at most ${MAX_TACTICAL_LEVEL} plies of look-ahead, with its 95% interval`,
  value: ({ tactical_accuracy }) => formatShare(tactical_accuracy),
  note: (rating) =>
    accuracyNote(rating.tactical_accuracy_low, rating.tactical_accuracy_high, isTacticalProvisional(rating)),
};
const LEAD: Figure = {
  name: 'Lead',
  meaning: 'The difference from the next rating, with its 95% interval',
  value: ({ lead }) => (lead === null ? NONE : formatRating(lead)),
  note: ({ lead_low: low, lead_high: high }) =>
    low === null || high === null ? null : formatInterval({ low, high }),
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
const FAULTS: Figure[] = REPLY_FAULTS.map(({ field, name, meaning }) => ({
  name,
  meaning,
  value: (rating) => formatShare(rating[field]),
}));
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
  meaning: 'Input and output tokens per game',
  value: formatGameTokens,
  note: formatTokenParts,
};
const COST: Figure = {
  name: 'Cost / game',
  meaning: 'The mean cost of a game',
  value: formatGameCost,
};

export const ALL_FIGURES = [
  { ...LEAD, name: 'Lead over next' },
  GAMES,
  RECORD,
  GRADED,
  ACCURACY,
  TACTICAL,
  BLUNDERS,
  ...FAULTS,
  FORFEITS,
  LATENCY,
  TOKENS,
  COST,
];
export const MAIN_FIGURES = [LEAD, RECORD, GRADED, ACCURACY, TACTICAL, COST];

/** The table's columns. Related figures share a column, to leave room for a model's name. */
export const TABLE_FIGURES: Figure[] = [
  LEAD,
  {
    ...RECORD,
    note: (rating) =>
      [counted(rating.games, 'game'), GAMES.note?.(rating), counted(rating.forfeits, 'forfeit')]
        .filter(Boolean)
        .join('\n'),
  },
  ACCURACY,
  TACTICAL,
  { ...BLUNDERS, note: (rating) => `${GRADED.value(rating)} graded` },
  {
    name: 'Replies',
    meaning: 'The shares of all replies that were bad, and the median time to reply',
    value: (rating) =>
      [...FAULTS, LATENCY].map(({ name, value }) => `${value(rating)} ${name.toLowerCase()}`),
  },
  {
    ...COST,
    note: (rating) =>
      gameTokensOf(rating) === null ? `tokens ${UNKNOWN}` : `${formatGameTokens(rating)} tokens`,
  },
];

function accuracyNote(low: number | null, high: number | null, isProvisional: boolean): string {
  const interval = low !== null && high !== null && `${Math.round(low * 100)}–${Math.round(high * 100)}%`;
  return [interval, isProvisional && 'provisional'].filter(Boolean).join(', ');
}

export function formatRecord({ wins, draws, losses }: Pick<Rating, 'wins' | 'draws' | 'losses'>): string {
  return `${wins} / ${draws} / ${losses}`;
}

export function formatShare(share: number | null): string {
  return share === null ? NONE : shareText(share);
}

function formatGameTokens(rating: Rating): string {
  const tokens = gameTokensOf(rating);
  if (tokens === null) return UNKNOWN;
  return `${areTokensLowerBound(rating) ? '≥ ' : ''}${formatCount(tokens)}`;
}

function formatTokenParts(rating: Rating): string {
  const parts = [
    [gameTokensOf(rating, 'cached_input'), 'cached'],
    [gameTokensOf(rating, 'reasoning'), 'reasoning'],
  ] as const;
  return parts.flatMap(([tokens, name]) => (tokens ? `${formatCount(tokens)} ${name}` : [])).join(', ');
}

export function formatGameCost(rating: Rating): string {
  return costText(gameCostOf(rating), (usd) => (usd === 0 ? 'free' : formatCost(usd)));
}

/** The cost per game as a phrase, for places that have no column heading. */
export function describeCost(rating: Rating): string {
  const usd = knownCostOf(rating.spend);
  if (usd === null) return 'cost unknown';
  return usd === 0 ? 'free' : `${formatGameCost(rating)} a game`;
}

export function formatRating(rating: number): string {
  return String(Math.round(rating)).replace('-', '−');
}

export function formatInterval({
  low,
  high,
  is_anchor,
}: {
  low: number;
  high: number;
  is_anchor?: boolean;
}): string {
  return is_anchor ? 'anchor' : `${formatRating(low)} to ${formatRating(high)}`;
}
