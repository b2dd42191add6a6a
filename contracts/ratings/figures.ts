/** The figures beside a rating, as every table gives them. */

import type { Cost } from '../agents/spend.ts';
import type { Rating, TokenTotals } from './leaderboard.ts';

/** The ways in which a reply can fail to be a move. A reply counts for at most one. */
export const REPLY_FAULTS = [
  { field: 'unreadable_rate', name: 'Unreadable', meaning: 'Whole replies that stated no column' },
  { field: 'token_limit_rate', name: 'Cut off', meaning: 'Replies that were cut off at the token limit' },
  { field: 'column_full_rate', name: 'Full column', meaning: 'Replies that chose a full column' },
] as const;

/** Rounding never makes "nearly always" read as always, or "seldom" as never. */
export function shareText(share: number): string {
  if (share === 0 || share === 1) return `${share * 100}%`;
  if (share < 0.001) return '<0.1%';
  return share > 0.999 ? '>99.9%' : `${(share * 100).toFixed(1)}%`;
}

/** Accuracy and blunders can still move while a game waits for its grading. */
export function isAccuracyProvisional({ games, graded_games }: Rating): boolean {
  return graded_games < games;
}

export function gameCostOf({ spend, games }: Pick<Rating, 'spend' | 'games'>): Cost {
  return { known_cost_usd: spend.known_cost_usd / games, unpriced_calls: spend.unpriced_calls };
}

export type TokenKind = Exclude<keyof TokenTotals, 'unreported_calls'>;

/** The reported tokens of one kind for a game, or else those in and out. Null when no call reported them. */
export function gameTokensOf({ tokens, tokens_per_game, games }: Rating, kind?: TokenKind): number | null {
  if (!tokens) return kind ? null : tokens_per_game;
  const all = tokens.input + tokens.output;
  const count = kind ? tokens[kind] : all;
  return count === null || (all === 0 && tokens.unreported_calls > 0) ? null : count / games;
}

export function areTokensLowerBound({ tokens, tokens_per_game }: Rating): boolean {
  return tokens ? tokens.unreported_calls > 0 : tokens_per_game === null;
}
