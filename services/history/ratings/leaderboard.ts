/** Builds the rows of a leaderboard from the tallies. */
import { round } from 'es-toolkit';
import {
  type Anchor,
  accept,
  anchorNameOf,
  costOf,
  isLowerBound,
  knownCostOf,
  type Rating,
  type Result,
  refuse,
  rowsNamedBy,
} from '#contracts';
import { accuracyOf } from './accuracy.ts';
import { rateAgainst } from './anchoring.ts';
import { type Encounter, type Group, rate } from './bradley-terry.ts';
import { medianOf } from './latency.ts';
import { parsePlayerKey, playerKeyOf } from './players.ts';
import type { Results } from './repeats.ts';
import { tacticalFiguresOf } from './tactics.ts';
import { addCounts, type Tally } from './tally.ts';

const PROVISIONAL_BELOW_DISTINCT_GAMES = 20;
const MAX_LISTED_AGENTS = 50;

/** The results of all games between two players, with `player_a` as X. Players are given by `playerKeyOf`. */
export interface Meeting {
  player_a: string;
  player_b: string;
  results: Results;
}

export type Score = Record<'wins' | 'draws' | 'losses' | 'distinct_games', number>;
const NO_SCORE: Score = { wins: 0, draws: 0, losses: 0, distinct_games: 0 };

/** The rows, largest group first, and within a group best first. */
export function leaderboardOf(meetings: readonly Meeting[], tallies: ReadonlyMap<string, Tally>): Rating[] {
  return rowsOf(rate(meetings.map(encounterOf)), meetings, tallies);
}

/** The same rows, with the anchor's group rated against the anchor. It is refused unless it names exactly one row. */
export function anchoredLeaderboardOf(
  meetings: readonly Meeting[],
  tallies: ReadonlyMap<string, Tally>,
  anchor: Anchor,
): Result<Rating[]> {
  const rows = leaderboardOf(meetings, tallies);
  const namesOf = (some: Rating[]): string =>
    some
      .slice(0, MAX_LISTED_AGENTS)
      .map((row) => anchorNameOf(row, rows))
      .join(', ') || 'nobody yet';
  const [found, ...others] = rowsNamedBy(anchor, rows);
  if (!found) {
    const what = anchor.config ? `That version of "${anchor.agent}"` : `"${anchor.agent}"`;
    return refuse(
      404,
      `${what} cannot be the anchor, as it has no rated game in this table. The table has: ${namesOf(rows)}.`,
    );
  }
  if (others.length > 0)
    return refuse(
      400,
      `The anchor "${anchor.agent}" has several versions in this table. Name one of them: ${namesOf([found, ...others])}.`,
    );
  const player = playerKeyOf(found);
  const anchored = rowsOf(
    [rateAgainst(player, anchor.rating, meetings.map(encounterOf))],
    meetings,
    tallies,
  ).map((row) => ({
    ...row,
    group: found.group,
    anchored_to: found.agent,
    is_anchor: playerKeyOf(row) === player,
  }));
  return accept(
    [...anchored, ...rows.filter(({ group }) => group !== found.group)].sort((a, b) => a.group - b.group),
  );
}

function rowsOf(
  groups: Group[],
  meetings: readonly Meeting[],
  tallies: ReadonlyMap<string, Tally>,
): Rating[] {
  return groups.flatMap(({ strengths }, place) =>
    strengths.map(({ player, rating, low, high, lead, firstMoveElo }) => {
      const tally = tallies.get(player);
      const [latest, ...earlier] = tally?.appearances ?? [];
      if (!tally || !latest) throw new Error(`The player ${player} has games but no tally`);
      const score = [...scoresOf(player, meetings).values()].reduce(addCounts, NO_SCORE);
      return {
        agent: latest.agent,
        aliases: earlier.map(({ agent }) => agent),
        ...parsePlayerKey(player),
        kind: latest.kind,
        rating: round(rating, 1),
        low: round(low, 1),
        high: round(high, 1),
        lead: lead && round(lead.elo, 1),
        lead_low: lead && round(lead.low, 1),
        lead_high: lead && round(lead.high, 1),
        anchored_to: null,
        is_anchor: false,
        group: place + 1,
        first_move_advantage: round(firstMoveElo, 1),
        provisional: score.distinct_games < PROVISIONAL_BELOW_DISTINCT_GAMES,
        own_table_only: tally.ownTableGames > 0,
        ...score,
        ...figuresOf(tally),
        ...tacticalFiguresOf(tally.gradedWithLevels, tally.tactics, tally.levels),
      };
    }),
  );
}

/** A player's wins, draws and losses against each opponent, as X and as O together. */
export function scoresOf(player: string, meetings: readonly Meeting[]): Map<string, Score> {
  const scores = new Map<string, Score>();
  for (const { player_a, player_b, results } of meetings) {
    if (player_a !== player && player_b !== player) continue;
    const [opponent, wins, losses] =
      player_a === player ? [player_b, results.X, results.O] : [player_a, results.O, results.X];
    const score = { wins, draws: results.draw, losses, distinct_games: results.distinct };
    scores.set(opponent, addCounts(scores.get(opponent) ?? NO_SCORE, score));
  }
  return scores;
}

export function encounterOf({ player_a, player_b, results: { X, O, draw, variance } }: Meeting): Encounter {
  return { x: player_a, o: player_b, games: X + O + draw, pointsOfX: X + draw / 2, variance };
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
