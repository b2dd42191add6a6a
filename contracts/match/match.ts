import { z } from 'zod';
import {
  type AgentKind,
  type AgentRef,
  agentIdSchema,
  agentKindSchema,
  configIdSchema,
  moveTimeoutMsSchema,
} from '../agents/agents.ts';
import { faultSchema } from '../agents/attempt.ts';
import { spendSchema } from '../agents/spend.ts';
import { type Refusal, refuse } from '../bus/problem.ts';
import { cellSchema, movesSchema, type Player, playerSchema } from '../game/board.ts';

export const matchIdSchema = z.uuid('a match id is a UUID, as given by POST /api/game/start').toLowerCase();

export const tournamentIdSchema = z
  .uuid('a tournament id is a UUID, as given by POST /api/tournaments')
  .toLowerCase();

export const matchStatusSchema = z.enum(['playing', 'finished', 'cancelled']);
export type MatchStatus = z.infer<typeof matchStatusSchema>;

export const endReasonSchema = z.enum([
  'connect_four',
  'draw',
  'timeout',
  'invalid_reply',
  'column_full',
  'agent_error',
  'cancelled',
]);
export type EndReason = z.infer<typeof endReasonSchema>;

/** Whether the game ended with four in a row or a full board, and not by forfeit or cancellation. */
export function isPlayedOut(reason: EndReason | null): boolean {
  return reason === 'connect_four' || reason === 'draw';
}

/** Who plays a match. A is X and moves first. */
export const matchPlayersSchema = z.object({
  agent_a: agentIdSchema,
  agent_b: agentIdSchema,
  config_a: configIdSchema,
  config_b: configIdSchema,
  kind_a: agentKindSchema,
  kind_b: agentKindSchema,
});

/** What is fixed when a match starts. */
export const matchSetupSchema = z.object({
  match_id: matchIdSchema,
  ...matchPlayersSchema.shape,
  timeout_a_ms: moveTimeoutMsSchema,
  timeout_b_ms: moveTimeoutMsSchema,
  opening: movesSchema,
  seed: z.int().optional().describe("Fixes the built-in bots' play."),
  tournament_id: tournamentIdSchema.nullable(),
  over_a2a: z.boolean().optional().describe('Its `human` seat is held by a caller over A2A.'),
  seat_hashes: z
    .partialRecord(playerSchema, z.string())
    .optional()
    .describe("The SHA-256 of each `human` seat's token."),
  own_table_only: z
    .boolean()
    .optional()
    .describe(
      "Its tournament gives an agent less time than its own, so it counts only in that tournament's table.",
    ),
});
export type MatchSetup = z.infer<typeof matchSetupSchema>;

/** The whole state of a match. Every event carries it, so a match's last event is enough to continue the match. */
export const matchStateSchema = matchSetupSchema.extend({
  index: z.int().min(0).describe("The event's position in its match: 0, 1, 2 and so on, with no gaps."),
  status: matchStatusSchema,
  started_at: z.iso.datetime(),
  moves: movesSchema.describe('Every move so far, the opening included.'),
  faults: z.array(faultSchema).describe('What has gone wrong in the current turn.'),
  spend_a: spendSchema,
  spend_b: spendSchema,
  rated: z.boolean().describe('Whether the result counts towards the ratings.'),
  unrated_reason: z.string().optional().describe('Why it is unrated, in words.'),
});
export type MatchState = z.infer<typeof matchStateSchema>;

export const outcomeSchema = z.object({
  reason: endReasonSchema,
  detail: z.string().nullable().describe('The cause of a forfeit or cancellation, in words.'),
  winner: agentIdSchema.nullable(),
  winner_player: playerSchema.nullable(),
  winning_cells: z.array(cellSchema).nullable(),
  duration_ms: z.int(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

export interface Seat extends AgentRef {
  kind: AgentKind;
  timeout_ms: number;
}

export function seatOf(setup: MatchSetup, player: Player): Seat {
  return player === 'X'
    ? { id: setup.agent_a, config_id: setup.config_a, kind: setup.kind_a, timeout_ms: setup.timeout_a_ms }
    : { id: setup.agent_b, config_id: setup.config_b, kind: setup.kind_b, timeout_ms: setup.timeout_b_ms };
}

export function unknownMatch(id: string): Refusal {
  return refuse(404, `There is no match ${id}. GET /api/history lists the matches.`);
}
