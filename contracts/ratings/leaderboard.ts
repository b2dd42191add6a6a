/** Ratings, and the statistics that are shown with them. */
import { z } from 'zod';
import { agentIdSchema, agentKindSchema, configIdSchema } from '../agents/agents.ts';
import { spendSchema } from '../agents/spend.ts';
import { request } from '../bus/specs.ts';
import { columnSchema, movesSchema } from '../game/board.ts';
import { levelSchema } from '../game/level.ts';
import { tournamentIdsSchema } from '../match/history.ts';
import { matchIdSchema } from '../match/match.ts';
import { anchorSchema } from './anchor.ts';

/** Tactical accuracy pools the levels up to this one, which is as far as `minimax` looks. */
export const MAX_TACTICAL_LEVEL = 6;

export const leaderboardQuerySchema = z.object({
  tournament: tournamentIdsSchema
    .optional()
    .describe("Rate only this tournament's matches. Repeat it to pool several."),
  anchor: anchorSchema
    .optional()
    .describe(
      "Pins one agent's rating, as in `minimax=1500`. `agent@config_id=1500` names one of its versions.",
    ),
});
export type LeaderboardQuery = z.infer<typeof leaderboardQuerySchema>;

const tokenTotalsSchema = z.object({
  input: z.int().describe('Cached input and cache writes included.'),
  output: z.int().describe('Reasoning included.'),
  cached_input: z
    .int()
    .nullable()
    .describe('Null when no call reported it, as are `cache_write` and `reasoning`.'),
  cache_write: z.int().nullable(),
  reasoning: z.int().nullable(),
  unreported_calls: z.int().describe('While any call reported no tokens, these sums are lower bounds.'),
});
export type TokenTotals = z.infer<typeof tokenTotalsSchema>;

export const ratingSchema = z.object({
  agent: agentIdSchema.describe('The id under which this configuration played last.'),
  aliases: z.array(agentIdSchema).describe('The other ids under which it has played.'),
  config_id: configIdSchema,
  kind: agentKindSchema,
  model: z.string().nullable().describe('The model that answered. A configuration has a row for each.'),
  rating: z.number().describe('On the Elo scale.'),
  low: z
    .number()
    .describe("With `high`, the 95% interval of the distance from the anchor, or else the group's mean."),
  high: z.number(),
  lead: z.number().nullable().describe('The difference from the next row of the group. Null for the last.'),
  lead_low: z.number().nullable().describe('With `lead_high`, the 95% interval of that difference.'),
  lead_high: z.number().nullable(),
  anchored_to: agentIdSchema
    .nullable()
    .describe(
      'The anchor. Null without one, and in a group that has never met it, which is centred on 1500.',
    ),
  is_anchor: z.boolean(),
  group: z
    .int()
    .describe('From 1, largest first. Ratings compare only within a group: groups have never met.'),
  first_move_advantage: z
    .number()
    .describe('What moving first is worth among the players fitted with this one, in Elo.'),
  provisional: z.boolean().describe('True while there are too few distinct games for a reliable rating.'),
  games: z.int().describe('Rated games against others.'),
  distinct_games: z
    .int()
    .describe('The same, with identical games counted once. Repeats widen the interval.'),
  graded_games: z.int().describe('How many of `games` are graded so far. Accuracy rests on these.'),
  own_table_only: z
    .boolean()
    .describe('Whether any of these games is from a tournament that gave an agent less time than its own.'),
  wins: z.int(),
  draws: z.int(),
  losses: z.int(),
  accuracy: z.number().nullable().describe('The share of best moves among those that mattered.'),
  accuracy_low: z.number().nullable(),
  accuracy_high: z.number().nullable(),
  tactical_games: z
    .int()
    .describe('How many of `games` have levels so far. Tactical accuracy rests on these.'),
  tactical_accuracy: z
    .number()
    .nullable()
    .describe(`The share of best moves in positions of levels 1 to ${MAX_TACTICAL_LEVEL}.`),
  tactical_accuracy_low: z.number().nullable(),
  tactical_accuracy_high: z.number().nullable(),
  tactical_levels: z
    .array(z.object({ level: levelSchema, moves: z.int(), best: z.int() }))
    .describe('For each level that the player has met, its moves and how many of them were best.'),
  blunder_rate: z.number().nullable().describe('The share of blunders among the moves that mattered.'),
  unreadable_rate: z
    .number()
    .nullable()
    .describe('The share of replies that were whole and stated no column.'),
  token_limit_rate: z.number().nullable().describe('The share that were cut off at the token limit.'),
  column_full_rate: z.number().nullable().describe('The share that chose a full column.'),
  forfeits: z.int(),
  median_latency_ms: z.number().nullable(),
  tokens_per_game: z.number().nullable().describe('Null when unknown, like the cost.'),
  tokens: tokenTotalsSchema.describe('Over all its games.'),
  cost_per_game_usd: z.number().nullable().describe('Exact, so null when the cost of any call is unknown.'),
  known_cost_per_game_usd: z
    .number()
    .nullable()
    .describe('From the calls whose cost is known. Null when nothing is known of the cost.'),
  cost_is_lower_bound: z.boolean().describe('Whether the cost of any call is unknown.'),
  spend: spendSchema.describe('Over all its games.'),
});
export type Rating = z.infer<typeof ratingSchema>;

const blunderSchema = z.object({
  match_id: matchIdSchema,
  opponent: agentIdSchema,
  ply: z.int(),
  moves: movesSchema.describe('The position before it.'),
  column: columnSchema,
  threw_away: z.enum(['win', 'draw']),
  missed_win: z.boolean(),
  missed_block: z.boolean(),
});
export type Blunder = z.infer<typeof blunderSchema>;

const modelSchema = z.string().nullable();

export const agentProfileSchema = z.object({
  agent: agentIdSchema,
  config_id: configIdSchema.describe('The version that this profile is about.'),
  model: modelSchema,
  versions: z
    .array(
      z.object({
        config_id: configIdSchema,
        model: modelSchema,
        games: z.int(),
        last_played_at: z.iso.datetime(),
      }),
    )
    .describe('One for each configuration and model that answered, latest first.'),
  rating: ratingSchema.nullable().describe('Null without a rated game against another agent.'),
  head_to_head: z.array(
    z.object({
      agent: agentIdSchema,
      config_id: configIdSchema,
      model: modelSchema,
      wins: z.int(),
      draws: z.int(),
      losses: z.int(),
    }),
  ),
  worst_blunders: z.array(blunderSchema).describe('Worst first, and each position and column once.'),
});
export type AgentProfile = z.infer<typeof agentProfileSchema>;

export const profileRequestSchema = z.object({
  agent: agentIdSchema,
  config_id: configIdSchema.optional().describe('The version to show; by default the one that played last.'),
  model: z.string().optional().describe('The model that answered, where several did; by default the latest.'),
});
export type ProfileRequest = z.infer<typeof profileRequestSchema>;

/** Ratings, ordered by group and then from best to worst. */
export const READ_LEADERBOARD = request(
  'history',
  'leaderboard',
  leaderboardQuerySchema,
  z.array(ratingSchema),
);

export const READ_PROFILE = request('history', 'profile', profileRequestSchema, agentProfileSchema);
