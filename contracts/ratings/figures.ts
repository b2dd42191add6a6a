/** The statistics that are shown with a rating, computed the same way for every table. */

import type { Cost } from '../agents/spend.ts';
import type { Rating, TokenTotals } from './leaderboard.ts';

/** The ways in which a reply can fail to be a move. A reply counts for at most one. */
export const REPLY_FAULTS = [
  { field: 'unreadable_rate', name: 'Unreadable', meaning: 'Whole replies that stated no column' },
  { field: 'token_limit_rate', name: 'Cut off', meaning: 'Replies that were cut off at the token limit' },
  { field: 'column_full_rate', name: 'Full column', meaning: 'Replies that chose a full column' },
] as const;

/** Formats a fraction as a percentage. Only exactly 0 and 1 are shown as 0% and 100%. */
export function shareText(share: number): string {
  if (share === 0 || share === 1) return `${share * 100}%`;
  if (share < 0.001) return '<0.1%';
  return share > 0.999 ? '>99.9%' : `${(share * 100).toFixed(1)}%`;
}

/** Accuracy and the blunder rate may still change while some games are not yet graded. */
export function isAccuracyProvisional({ games, graded_games }: Rating): boolean {
  return graded_games < games;
}

export function gameCostOf({ spend, games }: Pick<Rating, 'spend' | 'games'>): Cost {
  return { known_cost_usd: spend.known_cost_usd / games, unpriced_calls: spend.unpriced_calls };
}

export type TokenKind = Exclude<keyof TokenTotals, 'unreported_calls'>;

/** Mean tokens per game: of one kind, or by default input plus output. Null if no call reported them. */
export function gameTokensOf({ tokens, games }: Rating, kind?: TokenKind): number | null {
  const all = tokens.input + tokens.output;
  const count = kind ? tokens[kind] : all;
  return count === null || (all === 0 && tokens.unreported_calls > 0) ? null : count / games;
}

export function areTokensLowerBound({ tokens }: Rating): boolean {
  return tokens.unreported_calls > 0;
}
