/** What a match adds to the tallies, and which leaderboards it counts in. */
import {
  type EndReason,
  isPlayedOut,
  type MatchSummary,
  type MoveGrade,
  type Player,
  playerAt,
} from '#contracts';
import { type Choices, choicesOf } from '../../ratings/accuracy.ts';
import { blundersOf, worstOf } from '../../ratings/blunders.ts';
import { EARLY_FORFEIT_MOVES } from '../../ratings/repeats.ts';
import { hasLevels, levelCountsOf, tacticalChoicesOf } from '../../ratings/tactics.ts';
import { EMPTY_TALLY, type Tally, tallyOfCalls } from '../../ratings/tally.ts';
import type { RepeatableGame, ScopedTally } from '../../ratings/totals.ts';
import type { MatchRecord } from '../match-records.ts';

/** The scope of the overall leaderboard. The other scopes are `USAGE_SCOPE` and each tournament's id. */
export const OVERALL = 'overall';
/** The scope for cost estimates. It includes self-play, and its players are plain `config_id`s. */
export const USAGE_SCOPE = 'habits';

const FORFEIT_REASONS = new Set<EndReason | null>(['timeout', 'invalid_reply', 'column_full', 'agent_error']);

/** A match with only the parts to add or subtract now. Its result, grading and unused calls arrive in any order. */
export interface MatchParts extends MatchRecord {
  hasResult: boolean;
  /** The key of the player to whom each side is credited. */
  players: Record<Player, string>;
}

export interface ScopedGame {
  scope: string;
  /** Identifies the game, and is the same for identical games. */
  key: string;
  game: RepeatableGame;
}

/** The leaderboards in which a match counts. */
export function leaderboardsOf(match: MatchSummary): string[] {
  const { rated, own_table_only, agent_a, agent_b, config_a, config_b, tournament_id } = match;
  if (!rated || agent_a === agent_b || config_a === config_b) return [];
  return [own_table_only ? null : OVERALL, tournament_id].filter((scope) => scope !== null);
}

export function gamesOf({ match, players, hasResult, grading }: MatchParts): ScopedGame[] {
  const { moves, opening, reason, winner_player } = match;
  const games: Omit<ScopedGame, 'scope'>[] = [];
  if (hasResult) {
    const isEarlyForfeit = FORFEIT_REASONS.has(reason) && moves.length - opening.length < EARLY_FORFEIT_MOVES;
    const result = { winner: winner_player ?? 'draw', isEarlyForfeit } as const;
    games.push({ key: keyOf(match, players, 'result', isEarlyForfeit), game: { players, result } });
  }
  if (grading) {
    const by = (side: Player): Choices => choicesOf(gradesOf(side, grading.grades));
    games.push({
      key: keyOf(match, players, 'grading', opening.length),
      game: { players, choices: { X: by('X'), O: by('O') } },
    });
  }
  const scoped = leaderboardsOf(match).flatMap((scope) => games.map((game) => ({ scope, ...game })));
  return [...scoped, ...tacticsOf({ match, players, grading }).games];
}

export type GradedMatch = Pick<MatchParts, 'match' | 'players' | 'grading'>;

/** What a grading's levels add. They are a part of their own, since an older grading gets them after it was counted. */
export function tacticsOf({ match, players, grading }: GradedMatch): {
  games: ScopedGame[];
  tallies: ScopedTally[];
} {
  if (!grading || !hasLevels(grading)) return { games: [], tallies: [] };
  const grades = { X: gradesOf('X', grading.grades), O: gradesOf('O', grading.grades) };
  const key = keyOf(match, players, 'tactics', match.opening.length);
  const game = { players, tactics: { X: tacticalChoicesOf(grades.X), O: tacticalChoicesOf(grades.O) } };
  const scopes = leaderboardsOf(match);
  const tallies = (['X', 'O'] as const).flatMap((side) => {
    const tally = { ...EMPTY_TALLY, gradedWithLevels: 1, levels: levelCountsOf(grades[side]) };
    return scopes.map((scope) => ({ scope, player: players[side], tally }));
  });
  return { games: scopes.map((scope) => ({ scope, key, game })), tallies };
}

function keyOf({ moves }: MatchSummary, players: Record<Player, string>, ...rest: unknown[]): string {
  return JSON.stringify([players.X, players.O, moves.join(''), ...rest]);
}

function gradesOf(side: Player, grades: readonly MoveGrade[]): MoveGrade[] {
  return grades.filter(({ ply }) => playerAt(ply) === side);
}

/** What a match adds to the tallies, except the figures that depend on identical games, which `gamesOf` gives. */
export function talliesOf(parts: MatchParts): ScopedTally[] {
  const { match, players, grading } = parts;
  if (!match.rated) return [];
  const tallies = (['X', 'O'] as const).flatMap((side) => {
    const tally = tallyOf(parts, side);
    const rows = leaderboardsOf(match).map((scope) => {
      const blunders = grading && scope === OVERALL ? worstOf(blundersOf(match, grading, side)) : [];
      return {
        scope,
        player: players[side],
        tally: { ...tally, graded: Number(grading !== null), blunders },
      };
    });
    const usage = { scope: USAGE_SCOPE, player: side === 'X' ? match.config_a : match.config_b, tally };
    return match.own_table_only ? rows : [usage, ...rows];
  });
  return [...tallies, ...tacticsOf(parts).tallies];
}

function tallyOf({ match, calls, unused, hasResult }: MatchParts, side: Player): Tally {
  const ownCalls = [...(hasResult ? calls : []), ...unused].filter(({ player }) => player === side);
  const ofCalls = { ...EMPTY_TALLY, ...tallyOfCalls(ownCalls) };
  if (!hasResult) return ofCalls;
  const [agent, kind] = side === 'X' ? [match.agent_a, match.kind_a] : [match.agent_b, match.kind_b];
  const moves = ownCalls.filter(({ outcome }) => outcome === 'moved').length;
  return {
    ...ofCalls,
    appearances: [{ agent, kind, games: 1, when: `${match.started_at} ${match.id}` }],
    games: 1,
    ownTableGames: Number(match.own_table_only === true),
    forfeits: Number(FORFEIT_REASONS.has(match.reason) && match.winner_player !== side),
    ...(isPlayedOut(match.reason) && { playedOut: { games: 1, moves } }),
  };
}
