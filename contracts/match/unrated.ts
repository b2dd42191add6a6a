/** Why a match is unrated, in the words that users are shown. */
import type { MatchSetup } from './match.ts';

export const UNRATED_REASONS = {
  asked: 'It was started as an unrated match.',
  human: 'A human has a seat in it.',
  opening: 'It has its own opening, which may favour one side.',
  timeout: "It has its own timeout, in place of the agents' own.",
  seed: 'It has its own seed, which may have been chosen for its result.',
  key: 'It was started with a key, whose holder could cancel a match that goes badly.',
  edited: 'An agent was edited while it was being played.',
  cancelled: 'It was cancelled.',
  blameless: 'It ended with a failure that is not held against the agent.',
} as const;

interface MatchOptions {
  opening?: readonly number[];
  move_timeout_ms?: number;
  seed?: number;
  rated?: boolean;
}

/** Why a match with these options is unrated, if it is. Not for a tournament's, whose openings are played from both sides. */
export function whyOptionsAreUnrated({
  opening = [],
  move_timeout_ms,
  seed,
  rated,
}: MatchOptions): string | undefined {
  if (rated === false) return UNRATED_REASONS.asked;
  if (opening.length > 0) return UNRATED_REASONS.opening;
  if (seed !== undefined) return UNRATED_REASONS.seed;
  return move_timeout_ms === undefined ? undefined : UNRATED_REASONS.timeout;
}

export function hasHuman({ kind_a, kind_b }: Pick<MatchSetup, 'kind_a' | 'kind_b'>): boolean {
  return kind_a === 'human' || kind_b === 'human';
}

type Played = Pick<MatchSetup, 'kind_a' | 'kind_b' | 'opening' | 'tournament_id'> & {
  status: string;
  rated: boolean;
  unrated_reason?: string;
};

/** Why a match is unrated, or null if it is rated. Without a stored `unrated_reason`, the reason is inferred. */
export function whyUnrated(match: Played): string | null {
  if (match.rated) return null;
  if (match.unrated_reason) return match.unrated_reason;
  if (hasHuman(match)) return UNRATED_REASONS.human;
  if (match.status === 'cancelled') return UNRATED_REASONS.cancelled;
  if (match.tournament_id === null && match.opening.length > 0) return UNRATED_REASONS.opening;
  return "It had its own timeout, a key started it, or an agent's provider failed or its files changed.";
}
