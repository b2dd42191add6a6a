/** What one service may ask of another. Any replica answers. */

import { z } from 'zod';
import { analysisSchema, gradingSchema, positionSchema } from './analysis.ts';
import { columnSchema } from './board.ts';
import { historyQuerySchema, matchSummarySchema } from './history.ts';
import { startRequestSchema, startResponseSchema } from './http.ts';
import { moveAnswerSchema } from './jobs.ts';
import { matchIdSchema } from './match.ts';
import { matchEventSchema, unusedCallEventSchema } from './match-events.ts';
import type { ServiceName } from './services.ts';

export interface RequestSpec<Input, Output> {
  service: ServiceName;
  name: string;
  input: z.ZodType<Input>;
  output: z.ZodType<Output>;
  /** How long a caller waits, where the usual 5 s will not do. */
  timeoutMs?: number;
}

function request<Input, Output>(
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
  z.object({ match_id: matchIdSchema, request: startRequestSchema }),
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

export const LIST_MATCHES = request(
  'history',
  'matches',
  historyQuerySchema,
  z.object({ matches: z.array(matchSummarySchema), next_cursor: z.string().nullable() }),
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
