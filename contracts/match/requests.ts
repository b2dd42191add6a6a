/** Requests about matches, which game-engine and history answer. */

import { z } from 'zod';
import type { AgentAnswer } from '../agents/jobs.ts';
import { request } from '../bus/specs.ts';
import { gradingSchema } from '../game/analysis.ts';
import { matchEventSchema, unusedCallEventSchema } from './events.ts';
import { historyQuerySchema, matchSummarySchema } from './history.ts';
import { moveRequestSchema, startRequestSchema, startResponseSchema } from './http.ts';
import { textChunkEventSchema } from './long-text.ts';
import { matchIdSchema, matchStateSchema } from './match.ts';

/** Starts a match, and answers once its `started` event is in the log. Repeating a `match_id` starts nothing more. */
export const START_MATCH = request(
  'game-engine',
  'start',
  z.object({
    match_id: matchIdSchema,
    request: startRequestSchema,
    for_key: z
      .boolean()
      .optional()
      .describe('Started with an API key. The match is unrated, since the key could cancel it when losing.'),
    over_a2a: z.boolean().optional(),
  }),
  startResponseSchema,
);

/** Cancels a match. Answers with the `ended` event, also when the match was already cancelled. */
export const CANCEL_MATCH = request(
  'game-engine',
  'cancel',
  z.object({ match_id: matchIdSchema }),
  matchEventSchema,
);

/** The engine's `issuer_data` in a job. With it, any engine can apply the answer without reading the match. */
export const owedMoveSchema = z.object({
  state: matchStateSchema,
  /** The stream sequence number of the match's last event. The answer is appended directly after it, or not at all. */
  seq: z.int(),
  /** The NATS subject for acknowledging the event at `seq`. */
  receipt: z.string(),
  /** The time of the event at `seq`, from which the metrics time the move. */
  owed_at: z.string(),
});
export type OwedMove = z.infer<typeof owedMoveSchema>;
export type MoveAnswer = AgentAnswer & { job: OwedMove };

/** Plays a move for a `human` seat, and answers with the `moved` event. A refused move changes nothing. */
export const PLAY_MOVE = request(
  'game-engine',
  'move',
  moveRequestSchema.extend({ match_id: matchIdSchema }),
  matchEventSchema,
);

export const LIST_MATCHES = request(
  'history',
  'matches',
  historyQuerySchema,
  z.object({ matches: z.array(matchSummarySchema), next_cursor: z.string().nullable() }),
);

/** A match's summary, or null until history has stored the match's start. */
export const READ_STORED_MATCH = request(
  'history',
  'match',
  z.object({ match_id: matchIdSchema }),
  matchSummarySchema.nullable(),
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

/** One chunk of an attempt's long reply and reasoning, or null until history has stored the chunk. */
export const READ_TEXT_CHUNK = request(
  'history',
  'text-chunk',
  chunkRequestSchema,
  textChunkEventSchema.nullable(),
);

/** The grades of a match's moves, or null until the match is graded. */
export const READ_GRADING = request(
  'history',
  'grading',
  z.object({ match_id: matchIdSchema }),
  gradingSchema.nullable(),
);
