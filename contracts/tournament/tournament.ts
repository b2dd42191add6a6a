/** A tournament's request, state and events. Every event carries the whole state. */
import { z } from 'zod';
import { agentIdSchema, agentKindSchema, agentRefSchema, moveTimeoutMsSchema } from '../agents/agents.ts';
import { snapshotSchema } from '../agents/snapshot.ts';
import { spendSchema } from '../agents/spend.ts';
import { cloudEventSchema } from '../bus/cloud-event.ts';
import { type Refusal, refuse } from '../bus/problem.ts';
import { matchIdSchema, tournamentIdSchema } from '../match/match.ts';
import { comparisonResultSchema } from '../study/comparison.ts';
import { sequentialTestSchema } from '../study/sequential.ts';

export const MAX_ENTRANTS = 24;
export const MAX_PAIRS = 5000;
export const MAX_TOURNAMENT_MATCHES = 20_000;
export const MAX_TOURNAMENT_CONCURRENCY = 64;
export const DEFAULT_TOURNAMENT_CONCURRENCY = 8;

export function countSchema(name: string, max: number): z.ZodInt {
  const rule = `${name} is a whole number from 1 to ${max}`;
  return z.int(rule).min(1, rule).max(max, rule);
}

export const tournamentFormatSchema = z
  .enum(['round_robin', 'gauntlet'])
  .describe('In a gauntlet the first agent meets each of the others, and they do not meet.');
export type TournamentFormat = z.infer<typeof tournamentFormatSchema>;

export const limitsShape = {
  concurrency: countSchema('concurrency', MAX_TOURNAMENT_CONCURRENCY).describe(
    'Matches, or in an exam calls, at once.',
  ),
  max_cost_usd: z
    .number()
    .positive('max_cost_usd is above 0')
    .nullable()
    .describe('Reaching it pauses the tournament or exam.'),
  max_calls: countSchema('max_calls', 1e9)
    .nullable()
    .describe('The same, for calls to agents other than built-in bots.'),
};

export const resumeRequestSchema = z
  .strictObject(limitsShape)
  .partial()
  .describe('Limits to change; null lifts a cap.');
export type ResumeRequest = z.infer<typeof resumeRequestSchema>;

export type SteerAction = 'pause' | 'resume' | 'cancel';

const ENTRANTS_RULE = `a tournament takes 2 to ${MAX_ENTRANTS} agents`;

export const tournamentRequestSchema = resumeRequestSchema.extend({
  agents: z
    .array(agentIdSchema, ENTRANTS_RULE)
    .min(2, ENTRANTS_RULE)
    .max(MAX_ENTRANTS, { error: ENTRANTS_RULE, abort: true })
    .superRefine((ids, context) => {
      const repeated = ids.find((id, index) => ids.indexOf(id) !== index);
      if (repeated) context.addIssue(`"${repeated}" is named twice`);
    }),
  pairs: countSchema('pairs', MAX_PAIRS).describe(
    'How many openings each pairing plays, each from both sides.',
  ),
  // Also accept "round-robin" and "round robin".
  format: z
    .preprocess(
      (format) => (typeof format === 'string' ? format.replace(/[- ]/, '_') : format),
      tournamentFormatSchema,
    )
    .optional(),
  move_timeout_ms: moveTimeoutMsSchema.optional().describe("Replaces every agent's own timeout."),
  seed: z
    .int('seed is a whole number')
    .optional()
    .describe("Chooses the openings, and fixes the built-in bots' play. Random unless given."),
});
export type TournamentRequest = z.infer<typeof tournamentRequestSchema>;

export const tournamentCreatedSchema = z.object({ tournament_id: tournamentIdSchema });
export type TournamentCreated = z.infer<typeof tournamentCreatedSchema>;

export const tournamentStatusSchema = z.enum(['running', 'paused', 'finished', 'cancelled']);
export type TournamentStatus = z.infer<typeof tournamentStatusSchema>;

const troubleSchema = z.object({
  failures: z.int().describe("Consecutive matches that ended because the agent's provider failed."),
  reason: z.string(),
  retry_at: z.iso.datetime().nullable().describe("When the agent's pairings resume, if they are paused."),
});

export const entrantSchema = agentRefSchema.extend({
  kind: agentKindSchema,
  timeout_ms: moveTimeoutMsSchema,
  has_price: z.boolean(),
  spend: spendSchema.describe('Spent in matches that have ended, and on calls that played no move.'),
  excused_calls: z
    .int()
    .describe('How many of its calls of unknown cost do not pause a tournament with a cost cap.'),
  assumed_call_usd: z
    .number()
    .optional()
    .describe('What a call of unknown cost counts for, until one of its calls has a known cost.'),
  trouble: troubleSchema.nullable(),
});
export type Entrant = z.infer<typeof entrantSchema>;

const pairingSchema = z.object({
  a: z.int().describe('An index in `entrants`, like `b`.'),
  b: z.int(),
  begun: z.int().describe('How many of its games have been begun.'),
  wins_a: z.int(),
  wins_b: z.int(),
  draws: z.int(),
  played_out: z
    .object({ games: z.int(), calls_a: z.int(), calls_b: z.int() })
    .optional()
    .describe(
      'Its games that nobody forfeited, and the paid calls in them. The estimated total rests on these.',
    ),
});
export type Pairing = z.infer<typeof pairingSchema>;

const fixtureSchema = z.object({
  pairing: z.int().describe('An index in `pairings`.'),
  game: z
    .int()
    .describe("Games 2k and 2k + 1 play the k-th opening, with the pairing's `a` and then its `b` as X."),
  replays: z.int(),
});
export type Fixture = z.infer<typeof fixtureSchema>;

const gamesComparisonSchema = comparisonResultSchema.extend({
  elo: z
    .object({ difference: z.number().nullable(), low: z.number().nullable(), high: z.number().nullable() })
    .describe('The same three figures in Elo. One is null where it is infinite.'),
  calls: z
    .int()
    .describe('How often the two agents were asked in matches that have ended, built-in bots included.'),
  crashes: z.tuple([z.int(), z.int()]).describe('How many games A, and how many B, forfeited by crashing.'),
});
export type GamesComparison = z.infer<typeof gamesComparisonSchema>;

const comparisonProgressSchema = z.object({
  test: sequentialTestSchema,
  next_opening: z.int().describe('The first opening that the test has not taken, from 0.'),
  held: z
    .array(z.object({ game: z.int(), result: z.int().nullable() }))
    .describe(
      "Games that wait for an earlier one. A's result is 1, 0 or -1, or null if the game was given up.",
    ),
});
export type ComparisonProgress = z.infer<typeof comparisonProgressSchema>;

export const tournamentStateSchema = z.object({
  tournament_id: tournamentIdSchema,
  index: z.int().describe("The event's index in its tournament, from 0."),
  status: tournamentStatusSchema,
  reason: z.string().nullable().describe('Why it is paused or was cancelled.'),
  format: tournamentFormatSchema,
  pairs: z.int(),
  seed: z.int(),
  openings_version: z.literal(1),
  own_table_only: z
    .boolean()
    .optional()
    .describe('It gives an agent less time than its own, so its games count only in its own table.'),
  ...limitsShape,
  started_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
  active_ms: z.int().describe('How long it had been running by `updated_at`, pauses aside.'),
  entrants: z.array(entrantSchema),
  pairings: z.array(pairingSchema),
  running: z.array(fixtureSchema.extend({ match_id: matchIdSchema })),
  to_replay: z.array(fixtureSchema),
  given_up: z.int().describe('Games that used up their retries without a result.'),
  comparison: gamesComparisonSchema
    .optional()
    .describe("Set if it compares its two agents. The difference is A's percentage of the points minus B's."),
  comparison_progress: comparisonProgressSchema.optional(),
});
export type TournamentState = z.infer<typeof tournamentStateSchema>;

const matchDataSchema = tournamentStateSchema.extend({ match_id: matchIdSchema });

export const tournamentEventSchema = z.discriminatedUnion('type', [
  cloudEventSchema(
    'agora.tournament.started',
    tournamentStateSchema.extend({ snapshot: snapshotSchema.optional() }),
  ).describe('A tournament began.'),
  cloudEventSchema('agora.tournament.scheduled', matchDataSchema).describe(
    'One of its matches is about to start.',
  ),
  cloudEventSchema('agora.tournament.scored', matchDataSchema).describe('A match gave a result.'),
  cloudEventSchema('agora.tournament.voided', matchDataSchema).describe(
    'A match ended unrated, and gave none.',
  ),
  cloudEventSchema(
    'agora.tournament.charged',
    matchDataSchema.extend({ attempt_id: z.string().optional().describe('The call.') }),
  ).describe('A call was made that played no move.'),
  cloudEventSchema('agora.tournament.paused', tournamentStateSchema).describe('On request, or at a limit.'),
  cloudEventSchema('agora.tournament.resumed', tournamentStateSchema).describe('Perhaps with other limits.'),
  cloudEventSchema('agora.tournament.cancelled', tournamentStateSchema).describe(
    'Its running matches are voided next.',
  ),
  cloudEventSchema('agora.tournament.finished', tournamentStateSchema).describe(
    'No game is left, or its comparison has a verdict.',
  ),
]);
export type TournamentEvent = z.infer<typeof tournamentEventSchema>;

export function hasEnded({ status }: Pick<TournamentState, 'status'>): boolean {
  return status === 'finished' || status === 'cancelled';
}

/** Whether a tournament or exam has ended, and has also ended its running matches or withdrawn its questions. */
export function isSettled(state: { status: TournamentStatus; running: readonly unknown[] }): boolean {
  return hasEnded(state) && state.running.length === 0;
}

export const TOURNAMENT_LOG = {
  stream: 'TOURNAMENTS',
  prefix: 'agora.v1.tournament',
  schema: tournamentEventSchema,
  description: 'Every event of every tournament, in order.',
};

export function unknownTournament(id: string): Refusal {
  return refuse(404, `There is no tournament ${id}. GET /api/tournaments lists them.`);
}
