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

export function isTacticalProvisional({ games, tactical_games }: Rating): boolean {
  return tactical_games < games;
}

/** The levels that any of the players has met, from the lowest. */
export function levelsMetBy(ratings: readonly Rating[]): number[] {
  const levels = ratings.flatMap(({ tactical_levels }) => tactical_levels.map(({ level }) => level));
  return [...new Set(levels)].sort((a, b) => a - b);
}

/** A player's accuracy at one level. It is null if the player has not met the level. */
export function levelResultOf(
  { tactical_levels }: Rating,
  level: number,
): { moves: number; accuracy: number | null } {
  const { moves = 0, best = 0 } = tactical_levels.find((each) => each.level === level) ?? {};
  return { moves, accuracy: moves > 0 ? best / moves : null };
}

/** Such as "85% (40)": the accuracy at one level, and the moves on which it rests. */
export function levelText(rating: Rating, level: number): string | null {
  const { moves, accuracy } = levelResultOf(rating, level);
  if (accuracy === null) return null;
  // Rounding must not hide a miss.
  return `${accuracy === 1 ? 100 : Math.min(99, Math.round(100 * accuracy))}% (${moves})`;
}

/** Such as "35 (-20 to 90)": the lead over the next row, with its 95% interval. Null for a group's last row. */
export function leadText({ lead, lead_low, lead_high }: Rating): string | null {
  if (lead === null || lead_low === null || lead_high === null) return null;
  return `${Math.round(lead)} (${Math.round(lead_low)} to ${Math.round(lead_high)})`;
}

export function intervalText({ low, high, is_anchor }: Rating): string {
  return is_anchor ? 'anchor' : `${Math.round(low)} to ${Math.round(high)}`;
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
