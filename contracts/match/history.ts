/** Matches as history keeps and serves them. */

import { z } from 'zod';
import { agentIdSchema } from '../agents/agents.ts';
import { attemptSchema, faultSchema, type Tokens, totalTokens } from '../agents/attempt.ts';
import { type Spend, spendOf, spendSchema, totalSpend } from '../agents/spend.ts';
import { type Grading, gradeSchema, gradingSchema, moveGradeSchema } from '../game/analysis.ts';
import { cellSchema, columnSchema, movesSchema, type Player, playerSchema } from '../game/board.ts';
import { levelSchema } from '../game/level.ts';
import { isCall, type MatchEvent, type UnusedCallEvent } from './events.ts';
import {
  endReasonSchema,
  matchIdSchema,
  matchPlayersSchema,
  matchStatusSchema,
  tournamentIdSchema,
} from './match.ts';
import { FORFEITS } from './rules.ts';

export const matchSummarySchema = z.object({
  id: matchIdSchema,
  ...matchPlayersSchema.shape,
  status: matchStatusSchema,
  reason: endReasonSchema.nullable(),
  detail: z.string().nullable(),
  winner: agentIdSchema.nullable(),
  winner_player: playerSchema.nullable(),
  winning_cells: z.array(cellSchema).nullable(),
  is_draw: z.boolean(),
  rated: z.boolean(),
  unrated_reason: z.string().optional().describe('Why it is unrated, in words.'),
  own_table_only: z
    .boolean()
    .optional()
    .describe(
      "True if it counts only in its tournament's table, because an agent had less time than its own.",
    ),
  voided: z
    .boolean()
    .optional()
    .describe('True if it, or its tournament, is void. Events and streams leave this out.'),
  tournament_id: tournamentIdSchema.nullable(),
  spend_a: spendSchema,
  spend_b: spendSchema,
  opening: movesSchema,
  moves: movesSchema,
  started_at: z.iso.datetime(),
  ended_at: z.iso.datetime().nullable(),
  duration_ms: z.int().nullable(),
});
export type MatchSummary = z.infer<typeof matchSummarySchema>;

/** A summary of the match as of this event. */
export function summaryOf(event: MatchEvent): MatchSummary {
  const { data } = event;
  const outcome = event.type === 'agora.match.ended' ? event.data : null;
  return {
    id: data.match_id,
    agent_a: data.agent_a,
    agent_b: data.agent_b,
    config_a: data.config_a,
    config_b: data.config_b,
    kind_a: data.kind_a,
    kind_b: data.kind_b,
    status: data.status,
    reason: outcome?.reason ?? null,
    detail: outcome?.detail ?? null,
    winner: outcome?.winner ?? null,
    winner_player: outcome?.winner_player ?? null,
    winning_cells: outcome?.winning_cells ?? null,
    is_draw: outcome?.reason === 'draw',
    rated: data.rated,
    unrated_reason: data.unrated_reason,
    own_table_only: data.own_table_only,
    tournament_id: data.tournament_id,
    spend_a: data.spend_a,
    spend_b: data.spend_b,
    opening: data.opening,
    moves: data.moves,
    started_at: data.started_at,
    ended_at: outcome && event.time,
    duration_ms: outcome?.duration_ms ?? null,
  };
}

const turnAttemptSchema = attemptSchema.extend({
  outcome: z.enum(['moved', 'rejected', 'unused']).describe('unused: the match had moved on or ended.'),
  fault: faultSchema.nullable(),
});
export type TurnAttempt = z.infer<typeof turnAttemptSchema>;

export const turnSchema = z.object({
  ply: z.int(),
  player: playerSchema,
  agent: agentIdSchema,
  column: columnSchema.nullable().describe('Null when the turn gave no move.'),
  grade: gradeSchema
    .nullable()
    .describe('Null until the match is graded, as are `mattered`, `missed_win` and `missed_block`.'),
  mattered: moveGradeSchema.shape.mattered.nullable(),
  missed_win: moveGradeSchema.shape.missed_win.nullable(),
  missed_block: moveGradeSchema.shape.missed_block.nullable(),
  level: levelSchema
    .nullable()
    .describe(
      "The plies of look-ahead that the position's answer needs. Null if it has no level, or is not graded yet.",
    ),
  attempts: z.array(turnAttemptSchema),
});
export type Turn = z.infer<typeof turnSchema>;

export const matchDetailSchema = matchSummarySchema.extend({
  ...gradingSchema.omit({ grades: true }).shape,
  values: gradingSchema.shape.values
    .nullable()
    .describe("The game's value for X after 0, 1, 2 … moves. Null until graded."),
  turns: z.array(turnSchema).describe('One for each ply at which an agent was asked; the opening has none.'),
});
export type MatchDetail = z.infer<typeof matchDetailSchema>;

export const matchDetailQuerySchema = z.object({
  long_texts: z
    .union([z.enum(['all', 'none']), z.uuid()], "long_texts is all, none or an attempt's id")
    .default('all')
    .describe(
      "Whose long reply and reasoning are given whole: `all`, `none` or one attempt's id. The others are `abridged`.",
    ),
});

const UNGRADED_MOVE = { grade: null, mattered: null, missed_win: null, missed_block: null, level: null };
const UNGRADED_MATCH = { grades: [], values: null, losing_ply: null, accuracy_a: null, accuracy_b: null };

/** Combines everything that is stored about a match. `events` is the match's log so far. */
export function detailOf(
  events: readonly MatchEvent[],
  unused: readonly UnusedCallEvent[],
  grading: Grading | null,
): MatchDetail {
  const last = events.at(-1);
  if (!last) throw new RangeError('A match has at least one event');
  const { grades, ...verdict } = grading ?? UNGRADED_MATCH;
  const turns = turnsOf(events, unused).map((turn) => ({
    ...turn,
    ...grades.find(({ ply }) => ply === turn.ply),
  }));
  return { ...summaryOf(last), ...verdict, turns };
}

/** Groups a match's calls by ply. */
export function turnsOf(events: readonly MatchEvent[], unused: readonly UnusedCallEvent[]): Turn[] {
  const turns = new Map<number, Turn>();
  for (const call of [...events.filter(isCall), ...unused]) {
    const { ply, player, agent, attempt } = call.data;
    const turn = turns.get(ply) ?? { ply, player, agent, column: null, ...UNGRADED_MOVE, attempts: [] };
    turns.set(ply, turn);
    if (call.type === 'agora.match.moved') {
      turn.column = call.data.column;
      turn.attempts.push({ ...attempt, outcome: 'moved', fault: null });
    } else if (call.type === 'agora.match.rejected') {
      turn.attempts.push({ ...attempt, outcome: 'rejected', fault: call.data.fault });
    } else {
      turn.attempts.push({ ...attempt, outcome: 'unused', fault: null });
    }
  }
  return [...turns.values()].sort((a, b) => a.ply - b.ply);
}

/** The cost and tokens of these turns, including calls whose answers came too late to be played. */
export function usageOfTurns(turns: readonly Turn[]): { spend: Spend; tokens: Tokens | null } {
  const attempts = turns.flatMap((turn) => turn.attempts);
  // Missing token counts make the total unknown, except for built-in bots and calls that the provider refused.
  const isUnknown = attempts.some(
    ({ prompt, tokens, fault }) =>
      prompt !== null && tokens === null && (!fault || FORFEITS[fault.kind].rated),
  );
  return {
    spend: totalSpend(...attempts.map(spendOf)),
    tokens: isUnknown ? null : totalTokens(attempts.flatMap(({ tokens }) => tokens ?? [])),
  };
}

/** What each side of a match used. Built-in bots and people make no calls, and are left out. */
export function usageBySide(
  turns: readonly Turn[],
): { player: Player; spend: Spend; tokens: Tokens | null }[] {
  return playerSchema.options
    .map((player) => ({ player, ...usageOfTurns(turns.filter((turn) => turn.player === player)) }))
    .filter(({ spend }) => spend.calls > 0);
}

export const MAX_PAGE_SIZE = 500;
const LIMIT_RULE = `limit is a whole number from 1 to ${MAX_PAGE_SIZE}`;

export const pagingSchema = z.object({
  limit: z.coerce
    .number(LIMIT_RULE)
    .int(LIMIT_RULE)
    .min(1, LIMIT_RULE)
    .max(MAX_PAGE_SIZE, LIMIT_RULE)
    .default(50),
  cursor: z.string().max(200).optional().describe("Opaque; taken from the previous page's Link header."),
});
export type Paging = z.infer<typeof pagingSchema>;

/** Paging for a short list, which is returned whole by default. */
export const optionalPagingSchema = pagingSchema.extend({
  limit: pagingSchema.shape.limit.unwrap().optional().describe('All of it, if left out.'),
});

const MAX_POOLED = 100;

/** A repeatable parameter. A query string gives a single value as a string, and a repeated one as an array. */
export function idsSchema(id: z.ZodType<string>, plural: string): z.ZodType<string[]> {
  return z.preprocess(
    (ids) => (Array.isArray(ids) ? [...new Set(ids)] : [ids]),
    z.array(id).min(1).max(MAX_POOLED, `at most ${MAX_POOLED} ${plural} can be pooled`),
  );
}

export const tournamentIdsSchema = idsSchema(tournamentIdSchema, 'tournaments');

export const historyQuerySchema = pagingSchema.extend({
  agent: agentIdSchema.optional().describe('Matches that this agent played, on either side.'),
  tournament: tournamentIdsSchema.optional().describe('Repeat it for the matches of several tournaments.'),
  status: matchStatusSchema.optional(),
});
export type HistoryQuery = z.infer<typeof historyQuerySchema>;
