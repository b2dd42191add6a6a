/** Requests about tournaments, which game-engine and history answer. */

import { z } from 'zod';
import { configIdSchema } from '../agents/agents.ts';
import { request } from '../bus/specs.ts';
import { pagingSchema } from '../match/history.ts';
import { tournamentIdSchema } from '../match/match.ts';
import { marginSchema } from '../study/comparison.ts';
import {
  resumeRequestSchema,
  tournamentCreatedSchema,
  tournamentRequestSchema,
  tournamentStateSchema,
} from './tournament.ts';
import { tournamentSummarySchema } from './view.ts';
import { voidMarkSchema, voidResultSchema } from './void.ts';

const tournamentRefSchema = z.object({ tournament_id: tournamentIdSchema });

/** Starts a tournament, and answers once its `started` event is in the log. Repeating an id starts nothing more. */
export const START_TOURNAMENT = request(
  'game-engine',
  'start-tournament',
  tournamentRefSchema.extend({
    request: tournamentRequestSchema,
    margin: marginSchema.optional().describe('Makes the tournament a comparison of its two agents.'),
  }),
  tournamentCreatedSchema,
);

/** Pauses, resumes or cancels a tournament. Safe to repeat. */
export const STEER_TOURNAMENT = request(
  'game-engine',
  'steer-tournament',
  tournamentRefSchema.extend({ action: z.enum(['pause', 'resume', 'cancel']), limits: resumeRequestSchema }),
  z.null(),
);

/** The tournament's latest stored state, or null. */
export const READ_TOURNAMENT = request(
  'history',
  'tournament',
  tournamentRefSchema,
  tournamentStateSchema.nullable(),
);

/** A page of tournaments, newest first. A page is cut short where it would not fit one NATS message. */
export const LIST_TOURNAMENTS = request(
  'history',
  'tournaments',
  pagingSchema,
  z.object({ tournaments: z.array(tournamentSummarySchema), next_cursor: z.string().nullable() }),
);

const usageAveragesSchema = z.object({
  config_id: configIdSchema,
  games: z.int(),
  exam_answers: z.int().optional().describe('Set if the averages come from exams, and not from games.'),
  played_out: z.object({ games: z.int(), moves: z.int() }).describe('The games that nobody forfeited.'),
  calls_per_move: z.number().describe('Above 1 for an agent that has to be asked again.'),
  mean_latency_ms: z.number(),
  tokens_per_call: z
    .object({ input: z.number(), output: z.number(), cached_input: z.number(), cache_write: z.number() })
    .nullable(),
  cost_per_call_usd: z.number().nullable(),
});
export type UsageAverages = z.infer<typeof usageAveragesSchema>;

/** These configurations' average usage so far, for an estimate. One that has never answered is left out. */
export const READ_USAGE_AVERAGES = request(
  'history',
  'habits',
  z.array(configIdSchema),
  z.array(usageAveragesSchema),
);

/** Voids or restores a match, tournament or exam. Answers once the ratings have changed, which can take seconds. Safe to repeat. */
export const SET_VOID = { ...request('history', 'void', voidMarkSchema, voidMarkSchema), timeoutMs: 60_000 };

export const READ_VOID_RESULTS = request(
  'history',
  'void-results',
  tournamentRefSchema,
  z.array(voidResultSchema),
);
