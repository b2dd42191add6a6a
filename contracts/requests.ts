/** What one service may ask of another. Any replica answers. */

import { z } from 'zod';
import { configIdSchema } from './agents.ts';
import { analysisSchema, gradingSchema, positionSchema } from './analysis.ts';
import { columnSchema } from './board.ts';
import { historyQuerySchema, matchSummarySchema, pagingSchema } from './history.ts';
import { moveRequestSchema, startRequestSchema, startResponseSchema } from './http.ts';
import { moveAnswerSchema } from './jobs.ts';
import { textChunkEventSchema } from './long-text.ts';
import { matchIdSchema, tournamentIdSchema } from './match.ts';
import { matchEventSchema, unusedCallEventSchema } from './match-events.ts';
import type { ServiceName } from './services.ts';
import {
  resumeRequestSchema,
  tournamentCreatedSchema,
  tournamentRequestSchema,
  tournamentStateSchema,
} from './tournament.ts';
import { tournamentSummarySchema } from './tournament-view.ts';
import { voidMarkSchema, voidResultSchema } from './void.ts';

export interface RequestSpec<Input, Output> {
  service: ServiceName;
  name: string;
  input: z.ZodType<Input>;
  output: z.ZodType<Output>;
  /** How long a caller waits, where the usual 5 s will not do. */
  timeoutMs?: number;
}

export function request<Input, Output>(
  service: ServiceName,
  name: string,
  input: z.ZodType<Input>,
  output: z.ZodType<Output>,
): RequestSpec<Input, Output> {
  return { service, name, input, output };
}

/** Answers once `started` is in the log. Asking again with the same id starts nothing more. */
export const START_MATCH = request(
  'game-engine',
  'start',
  z.object({
    match_id: matchIdSchema,
    request: startRequestSchema,
    for_key: z.boolean().optional().describe('A key could cancel what it dislikes, so its match is unrated.'),
    over_a2a: z.boolean().optional(),
  }),
  startResponseSchema,
);

/** Answers with the `ended` event, also when the match was already cancelled. */
export const CANCEL_MATCH = request(
  'game-engine',
  'cancel',
  z.object({ match_id: matchIdSchema }),
  matchEventSchema,
);

/** Answers once the attempt is durable, in the match's log or as an unused call. Safe to repeat. */
export const ANSWER_MOVE = request('game-engine', 'answer', moveAnswerSchema, z.enum(['appended', 'stale']));

/** Answers with the `moved` event. A refused move changes nothing. */
export const PLAY_MOVE = request(
  'game-engine',
  'move',
  moveRequestSchema.extend({ match_id: matchIdSchema }),
  matchEventSchema,
);

const tournamentRefSchema = z.object({ tournament_id: tournamentIdSchema });

/** Answers once `started` is in the log. Asking again with the same id starts nothing more. */
export const START_TOURNAMENT = request(
  'game-engine',
  'start-tournament',
  tournamentRefSchema.extend({ request: tournamentRequestSchema }),
  tournamentCreatedSchema,
);

/** Pauses, resumes or cancels. Safe to repeat. */
export const STEER_TOURNAMENT = request(
  'game-engine',
  'steer-tournament',
  tournamentRefSchema.extend({ action: z.enum(['pause', 'resume', 'cancel']), limits: resumeRequestSchema }),
  z.null(),
);

/** Whether a runner may make a call for a match of this tournament now. At a cap, asking pauses it. */
export const MAY_CALL = request('game-engine', 'may-call', tournamentRefSchema, z.boolean());

/** The tournament's latest stored state, or null. */
export const READ_TOURNAMENT = request(
  'history',
  'tournament',
  tournamentRefSchema,
  tournamentStateSchema.nullable(),
);

/** Newest first. A page is cut short where it would not fit one message. */
export const LIST_TOURNAMENTS = request(
  'history',
  'tournaments',
  pagingSchema,
  z.object({ tournaments: z.array(tournamentSummarySchema), next_cursor: z.string().nullable() }),
);

const habitsSchema = z.object({
  config_id: configIdSchema,
  games: z.int(),
  played_out: z.object({ games: z.int(), moves: z.int() }).describe('The games that nobody forfeited.'),
  calls_per_move: z.number().describe('Above 1 for an agent that has to be asked again.'),
  mean_latency_ms: z.number(),
  tokens_per_call: z
    .object({ input: z.number(), output: z.number(), cached_input: z.number(), cache_write: z.number() })
    .nullable(),
  cost_per_call_usd: z.number().nullable(),
});
export type Habits = z.infer<typeof habitsSchema>;

/** What these configurations have used so far, for an estimate. One that has never answered is left out. */
export const READ_HABITS = request('history', 'habits', z.array(configIdSchema), z.array(habitsSchema));

export const LIST_MATCHES = request(
  'history',
  'matches',
  historyQuerySchema,
  z.object({ matches: z.array(matchSummarySchema), next_cursor: z.string().nullable() }),
);

/** Null until history has stored the match's start. */
export const READ_STORED_MATCH = request(
  'history',
  'match',
  z.object({ match_id: matchIdSchema }),
  matchSummarySchema.nullable(),
);

/** Answers once the figures have changed, which takes seconds for the largest tournaments. Safe to repeat. */
export const SET_VOID = { ...request('history', 'void', voidMarkSchema, voidMarkSchema), timeoutMs: 60_000 };

export const READ_VOID_RESULTS = request(
  'history',
  'void-results',
  tournamentRefSchema,
  z.array(voidResultSchema),
);

const pageRequestSchema = z.object({ match_id: matchIdSchema, offset: z.int().min(0) });
export type PageRequest = z.infer<typeof pageRequestSchema>;
export interface Page<Item> {
  items: Item[];
  more: boolean;
}

function pageSchema<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({ items: z.array(item), more: z.boolean() });
}

/** A match's stored events in order, as many as fit one message. Empty for an unknown match. */
export const READ_EVENTS = request('history', 'events', pageRequestSchema, pageSchema(matchEventSchema));

export const READ_UNUSED_CALLS = request(
  'history',
  'unused-calls',
  pageRequestSchema,
  pageSchema(unusedCallEventSchema),
);

const chunkRequestSchema = textChunkEventSchema.shape.data.pick({ attempt_id: true, index: true });
export type ChunkRequest = z.infer<typeof chunkRequestSchema>;

/** Null until history has stored it. */
export const READ_TEXT_CHUNK = request(
  'history',
  'text-chunk',
  chunkRequestSchema,
  textChunkEventSchema.nullable(),
);

/** Null until the match is graded. */
export const READ_GRADING = request(
  'history',
  'grading',
  z.object({ match_id: matchIdSchema }),
  gradingSchema.nullable(),
);

export const ANALYSE = {
  ...request(
    'analyst',
    'analyse',
    z.object({ moves: positionSchema, distance: z.boolean() }),
    analysisSchema,
  ),
  timeoutMs: 30_000,
};

/** The columns among which `perfect` may choose. It goes ahead of all the analyst's other work. */
export const BEST_COLUMNS = {
  ...request('analyst', 'best-columns', z.object({ moves: positionSchema }), z.array(columnSchema)),
  timeoutMs: 10_000,
};

/** Every service answers this one, with what is wrong with it or null. */
export function healthRequest(service: ServiceName): RequestSpec<null, string | null> {
  return { ...request(service, 'health', z.null(), z.string().nullable()), timeoutMs: 3000 };
}
